package connect

import (
	"cmp"
	"context"
	"crypto/md5"
	"encoding/base64"
	"errors"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// anyRegion signs requests to a compatible store that has no regions.
const anyRegion = "us-east-1"

type s3Bucket struct {
	client   *s3.Client
	name     *string
	pageSize *int32
	// The headers for SSE-C are nil without it.
	algorithm, key, keyDigest *string
	// versioning is what the last listing learnt.
	versioning atomic.Pointer[versioning]
}

func newS3(ctx context.Context, s session) (driver, error) {
	settings, err := awsSettings(ctx, s)
	if err != nil {
		return nil, err
	}

	bucket := &s3Bucket{name: &s.location.Container, pageSize: &s.pageSize}
	if key := s.S3.CustomerKey; key != nil {
		sum := md5.Sum(key)
		encode := base64.StdEncoding.EncodeToString
		bucket.algorithm, bucket.key, bucket.keyDigest = new("AES256"), new(encode(key)), new(encode(sum[:]))
	}

	bucket.client = s3.NewFromConfig(settings, func(o *s3.Options) {
		if s.Endpoint != "" {
			o.BaseEndpoint = &s.Endpoint
		}

		o.Region = cmp.Or(s.location.Region, o.Region, anyRegion)
		onPremises := s.location.Provider == store.ECS || s.location.Provider == store.OCS || hasNoSubdomains(aws.ToString(o.BaseEndpoint))
		o.UsePathStyle = s.location.PathStyle || *cmp.Or(s.S3.PathStyle, &onPremises)
		o.HTTPClient = s.transport.client()
		o.Logger = logging.Nop{}
		o.Credentials = explainedCredentials{o.Credentials}
		o.Retryer = newRetryer()
		o.RetryMaxAttempts = attempts
		o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
		if s.S3.ChecksumRequests {
			o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenSupported
		}

		if s.S3.ChecksumResponses {
			o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenSupported
		}
	})

	return bucket, nil
}

// awsSettings consults the environment only if there is no Secret.
func awsSettings(ctx context.Context, s session) (aws.Config, error) {
	if s.dir == "" {
		settings, err := config.LoadDefaultConfig(ctx, config.WithRetryer(newRetryer), config.WithDefaultRegion(anyRegion),
			config.WithLogger(logging.Nop{}), config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(s.transport.patience)))
		if err != nil {
			return settings, plainf("the environment's AWS settings: %v", err)
		}

		bundle, _ := os.ReadFile(os.Getenv("AWS_CA_BUNDLE")) // The SDK has just read it, if it is set.
		s.transport.trust(bundle)

		return settings, nil
	}

	settings := aws.Config{
		Region:     cmp.Or(s.S3.Region, anyRegion),
		HTTPClient: s.transport.client(),
		Retryer:    newRetryer,
	}

	if s.S3.RoleARN == "" {
		settings.Credentials = credentials.NewStaticCredentialsProvider(s.S3.AccessKeyID, s.S3.SecretAccessKey, s.S3.SessionToken)
		return settings, nil
	}

	var token stscreds.IdentityTokenRetriever = identityToken(s.S3.Token)
	if s.S3.Token == "" {
		token = stscreds.IdentityTokenFile(s.S3.TokenPath)
	}

	service := sts.NewFromConfig(settings, func(o *sts.Options) {
		// A compatible store is its own token service, and its token must not go to Amazon.
		if s.Endpoint != "" && !strings.Contains(s.Endpoint, ".amazonaws.") {
			o.BaseEndpoint = &s.Endpoint
		}
	})

	settings.Credentials = aws.NewCredentialsCache(stscreds.NewWebIdentityRoleProvider(service, s.S3.RoleARN, token))

	return settings, nil
}

func newRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts = attempts
		o.RateLimiter = ratelimit.None
		o.Backoff = retry.BackoffDelayerFunc(func(int, error) (time.Duration, error) { return retryPause, nil })
	})
}

type identityToken string

func (t identityToken) GetIdentityToken() ([]byte, error) { return []byte(t), nil }

type explainedCredentials struct{ aws.CredentialsProvider }

func (c explainedCredentials) Retrieve(ctx context.Context) (aws.Credentials, error) {
	found, err := c.CredentialsProvider.Retrieve(ctx)
	if refused, ok := errors.AsType[refusal](s3Error(err)); ok {
		return found, plainf("assuming the role: %v", refused)
	}

	if err != nil {
		return found, plainf(
			"no AWS credentials could be had; give the store a Secret, or check the role and its token")
	}

	return found, nil
}

func s3Error(err error) error {
	answer, answered := errors.AsType[smithy.APIError](err)
	response, responded := errors.AsType[*awshttp.ResponseError](err)
	_, garbled := errors.AsType[*smithy.DeserializationError](err)
	if garbled && explainNetwork(err) == nil {
		if !responded || response.HTTPStatusCode() == http.StatusOK {
			return errGarbled
		}

		return refusal{status: response.HTTPStatusCode()}
	}

	if !answered || !responded {
		return err
	}

	code := answer.ErrorCode()
	message := strings.ToLower(answer.ErrorMessage())
	switch {
	case code == "NoSuchBucket":
		return errNoBucket
	case code == "NoSuchKey" || code == "NoSuchVersion":
		return store.ErrNotFound
	case code == "FileImmutable" || code == "ObjectLocked" || code == "ObjectUnderRetention" ||
		strings.Contains(message, "protected by object lock") || strings.Contains(message, "worm protected"):
		return store.ErrLocked
	default:
		return refusal{response.HTTPStatusCode(), code}
	}
}
