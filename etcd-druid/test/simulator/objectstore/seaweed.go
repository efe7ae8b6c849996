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

type seaweed struct{ address string }

func startSeaweed(t testing.TB) seaweed {
	t.Helper()
	listeners := []string{"s3.port", "s3.port.grpc", "master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc"}

	return seaweed{program{
		name:  "weed",
		env:   []string{"AWS_ACCESS_KEY_ID=" + s3KeyID, "AWS_SECRET_ACCESS_KEY=" + s3SecretKey, "WEED_MASTER_VOLUME_GROWTH_COPY_1=1"},
		ports: len(listeners),
		args: func(dir string, ports []string) []string {
			args := []string{
				"server", "-s3", "-dir=" + dir, "-ip=" + loopback, "-master.peers=none", "-master.telemetry=false", "-s3.port.iceberg=0",
				"-volume.max=1000", "-volume.minFreeSpace=0", "-master.volumeSizeLimitMB=1024",
				"-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock",
			}

			for i, name := range listeners {
				args = append(args, "-"+name+"="+ports[i])

				if part, isGRPC := strings.CutSuffix(name, ".port.grpc"); isGRPC {
					// No flag moves these.
					t.Cleanup(func() { _ = os.Remove("/tmp/seaweedfs-" + part + "-grpc-" + ports[i] + ".sock") })
				}
			}

			return args
		},
		// For its first 15 seconds it keeps every write but one waiting, which no test should run into.
		ready: func(ctx context.Context, address string) error {
			client := seaweed{address}.client()
			name := new("ready")
			if _, err := client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: name}); err != nil {
				_, created := client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: name})
				return errors.Join(err, created)
			}

			write := func() error {
				_, err := client.PutObject(ctx, &s3.PutObjectInput{
					Bucket: name,
					Key:    name,
					Body:   strings.NewReader("x"),
				})

				return err
			}

			return errors.Join(write(), write())
		},
	}.start(t)}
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

	secret := func(key string) map[string][]byte {
		return map[string][]byte{
			"region":          []byte(s3Region),
			"accessKeyID":     []byte(s3KeyID),
			"secretAccessKey": []byte(key),
		}
	}

	server.Proxy, server.Secret, server.WrongSecret = newProxy(t, forwardTo(s.address)), secret(s3SecretKey), secret("wrong-secret-key")
}

// S3 is an administrator's client, which goes round the proxy.
func (s Server) S3() *s3.Client { return s.service.(seaweed).client() }

// Locked is Fresh for S3, with a bucket that keeps versions and protects each for a day.
func (s Server) Locked(t testing.TB) Server {
	t.Helper()
	locked := s.Fresh(t)
	locked.Location.Container += "-locked"
	name := &locked.Location.Container
	_, err := s.S3().CreateBucket(t.Context(), &s3.CreateBucketInput{
		Bucket:                     name,
		ObjectLockEnabledForBucket: new(true),
	})

	check(t, err)

	_, err = s.S3().PutObjectLockConfiguration(t.Context(), &s3.PutObjectLockConfigurationInput{
		Bucket: name,
		ObjectLockConfiguration: &types.ObjectLockConfiguration{
			ObjectLockEnabled: types.ObjectLockEnabledEnabled,
			Rule: &types.ObjectLockRule{DefaultRetention: &types.DefaultRetention{
				Mode: types.ObjectLockRetentionModeCompliance,
				Days: new(int32(1)),
			}},
		},
	})

	check(t, err)

	return locked
}
