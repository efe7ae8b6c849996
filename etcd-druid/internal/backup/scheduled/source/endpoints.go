package source

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	defaultPort  = "2379"
	maxEndpoints = 32

	// byteOrderMark is what some editors put at the start of a file.
	byteOrderMark = '\ufeff'
)

// Endpoint is the client address of one member, or of a Service in front of the members.
type Endpoint struct {
	// Address is host:port.
	Address string
	// Secure is true if the endpoint uses TLS.
	Secure bool
}

// String returns the endpoint as a URL.
func (e Endpoint) String() string {
	if e.Secure {
		return "https://" + e.Address
	}

	return "http://" + e.Address
}

// Join returns endpoints as a list that ParseEndpoints reads.
func Join(endpoints []Endpoint) string {
	urls := make([]string, len(endpoints))
	for i, endpoint := range endpoints {
		urls[i] = endpoint.String()
	}

	return strings.Join(urls, ",")
}

// ParseEndpoints parses a list of addresses, and drops duplicates. An address without a scheme uses TLS if
// hasCertificates is true. The errors do not quote an address, because it may contain a password.
func ParseEndpoints(list string, hasCertificates bool) ([]Endpoint, error) {
	addresses := strings.FieldsFunc(list, isSeparator)
	if len(addresses) == 0 || len(addresses) > maxEndpoints {
		return nil, fmt.Errorf(
			"must have 1 to %d addresses, such as https://etcd-0.example:2379, with commas between them",
			maxEndpoints)
	}

	var endpoints []Endpoint

	for i, address := range addresses {
		endpoint, err := parseEndpoint(address, hasCertificates)
		if err != nil {
			return nil, fmt.Errorf("address %d %w", i+1, err)
		}

		if !slices.Contains(endpoints, endpoint) {
			endpoints = append(endpoints, endpoint)
		}
	}

	return endpoints, nil
}

func isSeparator(character rune) bool {
	switch character {
	case ',', ';', byteOrderMark:
		return true
	default:
		return unicode.IsSpace(character)
	}
}

func parseEndpoint(address string, hasCertificates bool) (Endpoint, error) {
	if !strings.Contains(address, "://") {
		address = Endpoint{Address: address, Secure: hasCertificates}.String()
	}

	parsed, err := url.Parse(address)
	if err != nil || !hasValidHost(parsed) {
		return Endpoint{}, errors.New(
			"must be host:port, or a URL such as https://etcd-0.example:2379; an IPv6 address goes in brackets")
	}

	if parsed.Scheme != "http" && parsed.Scheme != "https" {
		return Endpoint{}, errors.New("must begin with http:// or https://")
	}

	if hasMoreThanHost(parsed) {
		return Endpoint{}, errors.New("must be a host and port alone, with no user, path or query")
	}

	secure := parsed.Scheme == "https"
	if hasCertificates && !secure {
		return Endpoint{}, errors.New("begins with http://, which would leave the certificates unused; write https://")
	}

	port := cmp.Or(parsed.Port(), defaultPort)

	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 {
		return Endpoint{}, errors.New("must have a port from 1 to 65535")
	}

	host := strings.ToLower(parsed.Hostname())

	return Endpoint{Address: net.JoinHostPort(host, port), Secure: secure}, nil
}

// hasValidHost refuses the mistakes that url.Parse accepts: no host, quotes, and IPv6 without brackets.
func hasValidHost(parsed *url.URL) bool {
	if parsed.Hostname() == "" || strings.ContainsAny(parsed.Host, `"'`) {
		return false
	}

	isIPv6 := strings.Contains(parsed.Hostname(), ":")

	return !isIPv6 || strings.HasPrefix(parsed.Host, "[")
}

func hasMoreThanHost(parsed *url.URL) bool {
	hasUser := parsed.User != nil
	hasPath := strings.Trim(parsed.Path, "/") != ""
	hasQueryOrFragment := parsed.RawQuery != "" || parsed.Fragment != ""

	return hasUser || hasPath || hasQueryOrFragment
}
