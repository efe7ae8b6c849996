package store

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"strings"
)

// S3Settings hold a key pair, or else a role and the identity token that may assume it.
type S3Settings struct {
	// Region is empty only if there is an endpoint.
	Region                                     string
	AccessKeyID, SecretAccessKey, SessionToken string
	RoleARN, Token, TokenPath                  string
	// PathStyle is nil if neither the Secret nor the provider says.
	PathStyle *bool
	// CustomerKey has the 32 bytes for SSE-C, or none.
	CustomerKey []byte
	// ChecksumRequests and ChecksumResponses ask for Amazon's own checksums, which many compatibles refuse.
	ChecksumRequests, ChecksumResponses bool
}

func (s *Settings) readS3(k *keys, location Location) {
	s3 := &s.S3
	s3.Region = cmp.Or(location.Region, k.word("region"))
	s3.PathStyle = k.flag("s3ForcePathStyle")
	endpointKey := "endpoint"
	secretKey := "secretAccessKey"
	if location.Provider == OSS {
		endpointKey = "storageEndpoint"
		secretKey = "accessKeySecret"
	}

	s.Endpoint = cmp.Or(s.Endpoint, k.endpoint(k.isTrue("disableSSL"), endpointKey, "endpoint"))
	switch location.Provider {
	case ECS, OCS:
		k.require(endpointKey, s.Endpoint)
		s3.PathStyle = cmp.Or(s3.PathStyle, new(true))
	case OSS:
		s3.Region = cmp.Or(s3.Region, ossRegion(k.require(endpointKey, s.Endpoint)))
	case COS:
		if s.Endpoint == "" {
			s.Endpoint = "https://cos." + k.require("region", s3.Region) + ".myqcloud.com"
		}
	default:
		if s.Endpoint == "" {
			k.require("region", s3.Region)
		}
	}

	s3.readIdentity(k, secretKey)
	s3.CustomerKey = readCustomerKey(k)
	s3.ChecksumRequests = readChecksumChoice(k, "requestChecksumCalculation")
	s3.ChecksumResponses = readChecksumChoice(k, "responseChecksumValidation")
}

func (s3 *S3Settings) readIdentity(k *keys, secretKey string) {
	s3.AccessKeyID = k.word("accessKeyID", "secretID")
	s3.SecretAccessKey = k.text(secretKey, "secretAccessKey", "secretKey")
	s3.SessionToken = k.word("sessionToken")
	if s3.AccessKeyID == "" && k.text("roleARN") != "" {
		s3.RoleARN = k.word("roleARN")
		s3.Token = k.text("token")
		s3.TokenPath = k.text("tokenPath")
		k.require("token", s3.Token+s3.TokenPath)

		return
	}

	k.require("accessKeyID", s3.AccessKeyID)
	k.require(secretKey, s3.SecretAccessKey)
}

// ossRegion is eu-central-1 for https://oss-eu-central-1-internal.aliyuncs.com.
func ossRegion(endpoint string) string {
	if parsed, err := url.Parse(endpoint); err == nil {
		for label := range strings.SplitSeq(parsed.Hostname(), ".") {
			if region, found := strings.CutPrefix(label, "oss-"); found {
				return strings.TrimSuffix(region, "-internal")
			}
		}
	}

	return ""
}

func readCustomerKey(k *keys) []byte {
	const (
		name = "sseCustomerKey"
		size = 32
	)

	algorithm := k.text("sseCustomerAlgorithm")
	if algorithm != "" && !strings.EqualFold(algorithm, "AES256") {
		k.complain("the key sseCustomerAlgorithm must be AES256")
	}

	if algorithm == "" && k.text(name) == "" {
		return nil
	}

	decoded, err := base64.StdEncoding.DecodeString(k.text(name))
	if err == nil && len(decoded) == size {
		return decoded
	}

	// Random bytes may begin or end with what looks like a space, so as little as possible is trimmed.
	for _, key := range []string{k.raw(name), strings.TrimSuffix(k.raw(name), "\n"), k.text(name)} {
		if len(key) == size {
			return []byte(key)
		}
	}

	k.complain("the key %s must hold %d bytes, as they are or in base64", name, size)

	return nil
}

func readChecksumChoice(k *keys, name string) bool {
	choice := strings.ToLower(k.text(name))
	if choice != "" && choice != "when_supported" && choice != "when_required" {
		k.complain("the key %s must be when_supported or when_required", name)
	}

	return choice == "when_supported"
}
