package objectstore

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

const (
	s3KeyID     = "test-key-id"
	s3SecretKey = "test-secret-key"
	s3Region    = "us-east-1"
)

// seaweedPortFlags are the flags for each port that SeaweedFS listens on. Clients use the first.
var seaweedPortFlags = []string{
	"s3.port", "s3.port.grpc",
	"master.port", "master.port.grpc",
	"volume.port", "volume.port.grpc",
	"filer.port", "filer.port.grpc",
}

// seaweed is a running SeaweedFS, which serves the S3 protocol.
type seaweed struct {
	address string
}

func startSeaweed(t testing.TB) seaweed {
	t.Helper()

	server := program{
		name: "weed",
		env: []string{
			"AWS_ACCESS_KEY_ID=" + s3KeyID,
			"AWS_SECRET_ACCESS_KEY=" + s3SecretKey,
			"WEED_MASTER_VOLUME_GROWTH_COPY_1=1",
		},
		ports: len(seaweedPortFlags),
		args: func(dir string, ports []string) []string {
			removeSocketsAtCleanup(t, ports)
			return seaweedArgs(dir, ports)
		},
		ready: func(ctx context.Context, address string) error {
			return seaweed{address: address}.checkReady(ctx)
		},
	}

	address := server.start(t)

	return seaweed{address: address}
}

func seaweedArgs(dir string, ports []string) []string {
	args := []string{
		"server",
		"-s3",
		"-dir=" + dir,
		"-ip=" + loopback,
		"-master.peers=none",
		"-master.telemetry=false",
		"-s3.port.iceberg=0",
		"-volume.max=1000",
		"-volume.minFreeSpace=0",
		"-master.volumeSizeLimitMB=1024",
		"-filer.localSocket=filer.sock",
		"-s3.localSocket=s3.sock",
	}

	for i, flag := range seaweedPortFlags {
		args = append(args, "-"+flag+"="+ports[i])
	}

	return args
}

// removeSocketsAtCleanup removes the socket that SeaweedFS creates in /tmp for each gRPC port. It has no flag
// to put them elsewhere.
func removeSocketsAtCleanup(t testing.TB, ports []string) {
	for i, flag := range seaweedPortFlags {
		component, isGRPC := strings.CutSuffix(flag, ".port.grpc")
		if !isGRPC {
			continue
		}

		socket := "/tmp/seaweedfs-" + component + "-grpc-" + ports[i] + ".sock"
		t.Cleanup(func() { _ = os.Remove(socket) })
	}
}

// checkReady returns nil once two writes have succeeded. For its first 15 seconds SeaweedFS accepts one write
// and makes all others wait, and no test should run into that.
func (s seaweed) checkReady(ctx context.Context) error {
	client := s.client()
	name := new("ready")

	if _, err := client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: name}); err != nil {
		// The next check finds the bucket.
		_, createErr := client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: name})
		return errors.Join(err, createErr)
	}

	for range 2 {
		_, err := client.PutObject(ctx, &s3.PutObjectInput{Bucket: name, Key: name, Body: strings.NewReader("x")})
		if err != nil {
			return err
		}
	}

	return nil
}

func (s seaweed) client() *s3.Client {
	return s3.New(s3.Options{
		Region:       s3Region,
		BaseEndpoint: new("http://" + s.address),
		UsePathStyle: true,
		Retryer:      aws.NopRetryer{},
		Credentials:  credentials.NewStaticCredentialsProvider(s3KeyID, s3SecretKey, ""),
	})
}

func (s seaweed) provide(t testing.TB, server *Server) {
	t.Helper()

	_, err := s.client().CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &server.Location.Container})
	check(t, err)

	server.Proxy = newProxy(t, forwardTo(s.address))
	server.Secret = s3Secret(s3SecretKey)
	server.WrongSecret = s3Secret("wrong-secret-key")
}

func s3Secret(secretAccessKey string) map[string][]byte {
	return map[string][]byte{
		"region":          []byte(s3Region),
		"accessKeyID":     []byte(s3KeyID),
		"secretAccessKey": []byte(secretAccessKey),
	}
}

// S3 returns an administrator's client. It bypasses the proxy.
func (s Server) S3() *s3.Client {
	return s.service.(seaweed).client()
}

// Locked is like Fresh, for S3 only. The new bucket has object lock, which protects each version for a day.
func (s Server) Locked(t testing.TB) Server {
	t.Helper()

	// Object lock must be turned on when a bucket is created, so the bucket from Fresh is not used.
	locked := s.Fresh(t)
	locked.Location.Container += "-locked"
	name := &locked.Location.Container

	_, err := s.S3().CreateBucket(t.Context(), &s3.CreateBucketInput{
		Bucket:                     name,
		ObjectLockEnabledForBucket: new(true),
	})
	check(t, err)

	oneDay := &types.DefaultRetention{Mode: types.ObjectLockRetentionModeCompliance, Days: new(int32(1))}

	_, err = s.S3().PutObjectLockConfiguration(t.Context(), &s3.PutObjectLockConfigurationInput{
		Bucket: name,
		ObjectLockConfiguration: &types.ObjectLockConfiguration{
			ObjectLockEnabled: types.ObjectLockEnabledEnabled,
			Rule:              &types.ObjectLockRule{DefaultRetention: oneDay},
		},
	})
	check(t, err)

	return locked
}
