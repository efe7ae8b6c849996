package connect

import (
	"net"
	"net/url"
	"strings"
)

// hasNoSubdomains reports whether an endpoint is unlikely to have a DNS name for each bucket or account. That
// name must then go in the path of a request.
func hasNoSubdomains(endpoint string) bool {
	if endpoint == "" {
		return false
	}

	parsed, err := url.Parse(endpoint)
	if err != nil {
		return false
	}

	host := strings.TrimSuffix(parsed.Hostname(), ".")

	isIPAddress := net.ParseIP(host) != nil
	isShortName := !strings.Contains(host, ".")
	isInternalName := strings.HasSuffix(host, ".svc") || strings.HasSuffix(host, ".local")
	hasCustomPort := parsed.Port() != "" && parsed.Port() != "443"

	return isIPAddress || isShortName || isInternalName || hasCustomPort
}
