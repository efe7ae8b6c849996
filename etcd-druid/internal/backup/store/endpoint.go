package store

import (
	"errors"
	"net/url"
	"strings"
)

const (
	schemeHTTP  = "http"
	schemeHTTPS = "https"
)

// CleanEndpoint converts a server's address to a URL with no slash at its end. An address without a scheme
// gets https. The error has no subject: it begins with "must", and the caller says whose address it is.
func CleanEndpoint(endpoint string) (string, error) {
	endpoint = strings.TrimSpace(endpoint)
	if !strings.Contains(endpoint, "://") {
		endpoint = schemeHTTPS + "://" + endpoint
	}

	parsed, err := url.Parse(endpoint)
	if err != nil || !isHTTPServer(parsed) {
		return "", errors.New("must be an http or https URL such as https://s3.example:9000")
	}

	hasExtraParts := parsed.User != nil || parsed.RawQuery != "" || parsed.Fragment != ""
	if hasExtraParts {
		return "", errors.New("must be a server's URL alone, with no credentials or query")
	}

	return strings.TrimRight(parsed.String(), "/"), nil
}

func isHTTPServer(address *url.URL) bool {
	isHTTP := address.Scheme == schemeHTTP || address.Scheme == schemeHTTPS

	return isHTTP && address.Hostname() != ""
}
