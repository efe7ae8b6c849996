// Package source reads how an etcd is to be reached, and does no I/O. The operator and the agent both
// use it, so that they judge alike.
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
	defaultPort   = "2379"
	mostEndpoints = 32
)

// Endpoint is one member's client address, or that of a Service in front of them.
type Endpoint struct {
	Address string
	Secure  bool
}

func (e Endpoint) String() string {
	if e.Secure {
		return "https://" + e.Address
	}

	return "http://" + e.Address
}

// Join gives the form that ParseEndpoints reads.
func Join(endpoints []Endpoint) string {
	urls := make([]string, len(endpoints))
	for i, endpoint := range endpoints {
		urls[i] = endpoint.String()
	}

	return strings.Join(urls, ",")
}

// ParseEndpoints reads a list. An address with no scheme is secure if there are certificates. No error
// quotes an address, into which somebody may have put a password.
func ParseEndpoints(list string, hasCertificates bool) (endpoints []Endpoint, err error) {
	items := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ';' || r == '\ufeff' || unicode.IsSpace(r) })
	if len(items) == 0 || len(items) > mostEndpoints {
		return nil, fmt.Errorf(
			"must have 1 to %d addresses, such as https://etcd-0.example:2379, with commas between them",
			mostEndpoints)
	}

	for i, item := range items {
		endpoint, err := parseEndpoint(item, hasCertificates)
		if err != nil {
			return nil, fmt.Errorf("address %d %w", i+1, err)
		}

		if !slices.Contains(endpoints, endpoint) {
			endpoints = append(endpoints, endpoint)
		}
	}

	return endpoints, nil
}

func parseEndpoint(item string, hasCertificates bool) (Endpoint, error) {
	if !strings.Contains(item, "://") {
		item = Endpoint{Address: item, Secure: hasCertificates}.String()
	}

	parsed, err := url.Parse(item)
	switch {
	case err != nil || parsed.Hostname() == "" || strings.ContainsAny(parsed.Host, `"'`) || strings.Contains(parsed.Hostname(), ":") && parsed.Host[0] != '[':
		return Endpoint{}, errors.New(
			"must be host:port, or a URL such as https://etcd-0.example:2379; an IPv6 address goes in brackets")
	case parsed.Scheme != "http" && parsed.Scheme != "https":
		return Endpoint{}, errors.New("must begin with http:// or https://")
	case parsed.User != nil || strings.Trim(parsed.Path, "/") != "" || parsed.RawQuery != "" || parsed.Fragment != "":
		return Endpoint{}, errors.New("must be a host and port alone, with no user, path or query")
	case parsed.Scheme == "http" && hasCertificates:
		return Endpoint{}, errors.New("begins with http://, which would leave the certificates unused; write https://")
	}

	port := cmp.Or(parsed.Port(), defaultPort)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return Endpoint{}, errors.New("must have a port from 1 to 65535")
	}

	return Endpoint{
		Address: net.JoinHostPort(strings.ToLower(parsed.Hostname()), port),
		Secure:  parsed.Scheme == "https",
	}, nil
}
