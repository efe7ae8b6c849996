package store

import (
	"errors"
	"fmt"
	"strings"
)

// Provider is a kind of store. It determines the protocol, and the keys of the store's Secret.
type Provider string

// The providers. ECS, OCS, OSS and COS use the S3 protocol.
const (
	Local Provider = "Local"
	S3    Provider = "S3"
	GCS   Provider = "GCS"
	Azure Provider = "ABS"
	ECS   Provider = "ECS"
	OCS   Provider = "OCS"
	OSS   Provider = "OSS"
	COS   Provider = "COS"
)

// ErrUnsupported means that the API accepts a provider, but that there is no client for it.
var ErrUnsupported = errors.New("unsupported")

const providerNames = "S3, GCS, ABS, OSS, ECS, OCS or Local"

// ParseProvider accepts the name of a provider or of its cloud, in upper or lower case.
func ParseProvider(name string) (Provider, error) {
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "local":
		return Local, nil
	case "s3", "aws", "stackit":
		return S3, nil
	case "gcs", "gcp":
		return GCS, nil
	case "abs", "azure":
		return Azure, nil
	case "ecs", "dell":
		return ECS, nil
	case "ocs", "openshift":
		return OCS, nil
	case "oss", "alicloud":
		return OSS, nil
	case "cos", "tencent":
		return COS, nil
	case "swift", "openstack":
		return "", fmt.Errorf(
			"the Swift protocol is %w; use the provider S3 with the cluster's S3 endpoint and EC2 credentials",
			ErrUnsupported)
	case "":
		return "", errors.New("no provider is named; use " + providerNames)
	default:
		return "", fmt.Errorf("there is no provider %q; use %s", name, providerNames)
	}
}

func (p Provider) usesS3Protocol() bool {
	switch p {
	case S3, ECS, OCS, OSS, COS:
		return true
	default:
		return false
	}
}
