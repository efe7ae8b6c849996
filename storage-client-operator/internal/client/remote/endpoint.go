package remote

import (
	"errors"
	"net"
	"strconv"
	"strings"
)

// CheckEndpoint fails unless the endpoint is HOST:PORT. It returns the endpoint without the spaces around it.
func CheckEndpoint(endpoint string) (string, error) {
	endpoint = strings.TrimSpace(endpoint)
	if !isHostAndPort(endpoint) {
		return "", errors.New("must be a host and a port with no scheme, such as storage.example:31659")
	}

	return endpoint, nil
}

func isHostAndPort(endpoint string) bool {
	host, portText, err := net.SplitHostPort(endpoint)
	if err != nil {
		return false
	}

	if host == "" || strings.ContainsAny(host, "/@ \t\n") {
		return false
	}

	port, err := strconv.ParseUint(portText, 10, 16)

	return err == nil && port != 0
}
