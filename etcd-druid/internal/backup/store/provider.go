package store

import (
	"errors"
	"fmt"
	"strings"
)

// ErrUnsupported means that a provider is known, and that there is no client for it.
var ErrUnsupported = errors.New("unsupported")

const providerNames = "S3, GCS, ABS, OSS, ECS, OCS or Local"

// ParseProvider accepts a provider's name, or that of its cloud, in any case.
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
	}

	return "", fmt.Errorf("there is no provider %q; use %s", name, providerNames)
}

// SpeaksS3 is true of S3 and its compatibles.
func (p Provider) SpeaksS3() bool { return p == S3 || p == ECS || p == OCS || p == OSS || p == COS }
