package connect

import (
	"cmp"
	"context"
	"crypto/md5"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// defaultRegion is used to sign requests to a compatible store that has no regions.
const defaultRegion = "us-east-1"

// s3Bucket is the driver for S3, and for the stores that are compatible with it.
type s3Bucket struct {
	client   *s3.Client
	name     *string
	pageSize *int32
	sse      customerEncryption
	// versioned caches the result of mayHaveVersions until the next listing. It is nil while that is unknown.
	versioned atomic.Pointer[bool]
}

// customerEncryption holds the headers for server-side encryption with a customer's key (SSE-C). They are nil
// if the Secret has no such key.
type customerEncryption struct {
	algorithm *string
	key       *string
	keyMD5    *string
}

func newCustomerEncryption(key []byte) customerEncryption {
	if key == nil {
		return customerEncryption{}
	}

	sum := md5.Sum(key)

	return customerEncryption{
		algorithm: new("AES256"),
		key:       new(base64.StdEncoding.EncodeToString(key)),
		keyMD5:    new(base64.StdEncoding.EncodeToString(sum[:])),
	}
}

func newS3(ctx context.Context, session session) (driver, error) {
	config, err := awsConfig(ctx, session)
	if err != nil {
		return nil, err
	}

	client := s3.NewFromConfig(config, func(options *s3.Options) {
		setS3Options(options, session)
	})

	return &s3Bucket{
		client:   client,
		name:     &session.location.Container,
		pageSize: &session.pageSize,
		sse:      newCustomerEncryption(session.S3.CustomerKey),
	}, nil
}

func setS3Options(options *s3.Options, session session) {
	if session.Endpoint != "" {
		options.BaseEndpoint = &session.Endpoint
	}

	options.Region = cmp.Or(session.location.Region, options.Region, defaultRegion)
	options.UsePathStyle = usesPathStyle(session, aws.ToString(options.BaseEndpoint))
	options.Credentials = awsCredentials{CredentialsProvider: options.Credentials}

	options.HTTPClient = session.transport.client()
	options.Logger = logging.Nop{}
	options.Retryer = newRetryer()
	options.RetryMaxAttempts = maxAttempts

	options.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
	if session.S3.ChecksumRequests {
		options.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenSupported
	}

	options.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
	if session.S3.ChecksumResponses {
		options.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenSupported
	}
}

// usesPathStyle reports whether the bucket's name goes in the path of a request, rather than in the host name.
func usesPathStyle(session session, endpoint string) bool {
	if session.location.PathStyle {
		return true
	}

	if session.S3.PathStyle != nil {
		return *session.S3.PathStyle
	}

	isOnPremises := session.location.Provider == store.ECS || session.location.Provider == store.OCS

	return isOnPremises || hasNoSubdomains(endpoint)
}

func newRetryer() aws.Retryer {
	constantPause := func(int, error) (time.Duration, error) { return retryPause, nil }

	return retry.NewStandard(func(options *retry.StandardOptions) {
		options.MaxAttempts = maxAttempts
		options.RateLimiter = ratelimit.None
		options.Backoff = retry.BackoffDelayerFunc(constantPause)
	})
}

// s3Error translates an error response from S3. It returns any other error, and nil, unchanged.
func s3Error(err error) error {
	response, hasResponse := errors.AsType[*awshttp.ResponseError](err)

	// The SDK also fails to parse a response when the connection breaks. That is left as a network error.
	_, isUnparsable := errors.AsType[*smithy.DeserializationError](err)
	if isUnparsable && explainNetwork(err) == nil {
		if !hasResponse || response.HTTPStatusCode() == http.StatusOK {
			return errInvalidResponse
		}

		return refusal{status: response.HTTPStatusCode()}
	}

	apiErr, isAPIErr := errors.AsType[smithy.APIError](err)
	if !isAPIErr || !hasResponse {
		return err
	}

	switch apiErr.ErrorCode() {
	case "NoSuchBucket":
		return errNoBucket
	case "NoSuchKey", "NoSuchVersion":
		return store.ErrNotFound
	case "FileImmutable", "ObjectLocked", "ObjectUnderRetention":
		return store.ErrLocked
	}

	// Some stores use a general code for a locked object, and name the lock only in the message.
	message := strings.ToLower(apiErr.ErrorMessage())
	if strings.Contains(message, "protected by object lock") || strings.Contains(message, "worm protected") {
		return store.ErrLocked
	}

	return refusal{status: response.HTTPStatusCode(), code: apiErr.ErrorCode()}
}
