package store

import (
	"encoding/base64"
	"net/url"
	"strings"
)

// S3Settings are the settings for S3 and the providers that are compatible with it. They hold either an access
// key, or a role and the identity token with which to assume it.
type S3Settings struct {
	// Region is empty only if there is an endpoint.
	Region string

	AccessKeyID     string
	SecretAccessKey string
	SessionToken    string

	RoleARN   string
	Token     string
	TokenPath string

	// PathStyle is nil if neither the Secret nor the provider determines it.
	PathStyle *bool
	// CustomerKey is the 32-byte key for server-side encryption with a customer's key (SSE-C), or nil.
	CustomerKey []byte

	// ChecksumRequests and ChecksumResponses turn on Amazon's own checksums, which many compatible stores refuse.
	ChecksumRequests  bool
	ChecksumResponses bool
}

func (s *Settings) readS3(secret *secretReader, location Location) {
	// Alibaba Cloud has its own names for two keys.
	endpointKey := "endpoint"
	secretAccessKeyKey := "secretAccessKey"

	if location.Provider == OSS {
		endpointKey = "storageEndpoint"
		secretAccessKeyKey = "accessKeySecret"
	}

	s.S3.Region = secret.word("region")
	if location.Region != "" {
		s.S3.Region = location.Region
	}

	s.S3.PathStyle = secret.optionalBool("s3ForcePathStyle")

	defaultScheme := schemeHTTPS
	if secret.isTrue("disableSSL") {
		defaultScheme = schemeHTTP
	}

	endpoint := secret.endpoint(defaultScheme, endpointKey, "endpoint")
	if s.Endpoint == "" {
		s.Endpoint = endpoint
	}

	s.applyS3ProviderRules(secret, location.Provider, endpointKey)
	s.S3.readCredentials(secret, secretAccessKeyKey)

	s.S3.CustomerKey = readCustomerKey(secret)
	s.S3.ChecksumRequests = wantsChecksums(secret, "requestChecksumCalculation")
	s.S3.ChecksumResponses = wantsChecksums(secret, "responseChecksumValidation")
}

// applyS3ProviderRules requires the endpoint or the region, whichever the provider needs, and sets its defaults.
func (s *Settings) applyS3ProviderRules(secret *secretReader, provider Provider, endpointKey string) {
	switch provider {
	case ECS, OCS:
		secret.require(endpointKey, s.Endpoint)

		if s.S3.PathStyle == nil {
			s.S3.PathStyle = new(true)
		}
	case OSS:
		secret.require(endpointKey, s.Endpoint)

		if s.S3.Region == "" {
			s.S3.Region = ossRegion(s.Endpoint)
		}
	case COS:
		if s.Endpoint == "" {
			secret.require("region", s.S3.Region)
			s.Endpoint = "https://cos." + s.S3.Region + ".myqcloud.com"
		}
	default:
		if s.Endpoint == "" {
			secret.require("region", s.S3.Region)
		}
	}
}

// ossRegion returns the region in an Alibaba Cloud endpoint, or "" if it has none. For example, the region of
// https://oss-eu-central-1-internal.aliyuncs.com is eu-central-1.
func ossRegion(endpoint string) string {
	parsed, err := url.Parse(endpoint)
	if err != nil {
		return ""
	}

	for label := range strings.SplitSeq(parsed.Hostname(), ".") {
		if region, found := strings.CutPrefix(label, "oss-"); found {
			return strings.TrimSuffix(region, "-internal")
		}
	}

	return ""
}

func (s *S3Settings) readCredentials(secret *secretReader, secretAccessKeyKey string) {
	// secretID and secretKey are Tencent Cloud's names.
	s.AccessKeyID = secret.word("accessKeyID", "secretID")
	s.SecretAccessKey = secret.text(secretAccessKeyKey, "secretAccessKey", "secretKey")
	s.SessionToken = secret.word("sessionToken")

	usesRole := s.AccessKeyID == "" && secret.text("roleARN") != ""
	if !usesRole {
		secret.require("accessKeyID", s.AccessKeyID)
		secret.require(secretAccessKeyKey, s.SecretAccessKey)

		return
	}

	s.RoleARN = secret.word("roleARN")
	s.Token = secret.text("token")
	s.TokenPath = secret.text("tokenPath")

	if s.Token == "" && s.TokenPath == "" {
		secret.addMissing("token")
	}
}

// readCustomerKey returns the key for SSE-C, or nil if the Secret does not ask for SSE-C.
func readCustomerKey(secret *secretReader) []byte {
	const (
		key       = "sseCustomerKey"
		keyLength = 32
	)

	algorithm := secret.text("sseCustomerAlgorithm")
	if algorithm != "" && !strings.EqualFold(algorithm, "AES256") {
		secret.addProblem("the key sseCustomerAlgorithm must be AES256")
	}

	trimmed := secret.text(key)
	if algorithm == "" && trimmed == "" {
		return nil
	}

	decoded, err := base64.StdEncoding.DecodeString(trimmed)
	if err == nil && len(decoded) == keyLength {
		return decoded
	}

	// Random bytes may begin or end with what looks like white space, so as little as possible is trimmed.
	raw := secret.raw(key)
	withoutNewline := strings.TrimSuffix(raw, "\n")

	for _, candidate := range []string{raw, withoutNewline, trimmed} {
		if len(candidate) == keyLength {
			return []byte(candidate)
		}
	}

	secret.addProblem("the key %s must hold %d bytes, as they are or in base64", key, keyLength)

	return nil
}

// wantsChecksums reads a key that has the values of the AWS SDK's checksum settings.
func wantsChecksums(secret *secretReader, key string) bool {
	switch strings.ToLower(secret.text(key)) {
	case "when_supported":
		return true
	case "", "when_required":
		return false
	default:
		secret.addProblem("the key %s must be when_supported or when_required", key)
		return false
	}
}
