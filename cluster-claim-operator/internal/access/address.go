package access

import (
	"net/url"
	"strings"
)

// InternalOnly says what is wrong with an address for which IsInternal is true, and who can change that.
const InternalOnly = "the API server has an address only inside the cluster that hosts it. " +
	"An administrator has to set hosted.serviceType to LoadBalancer, or to NodePort together with " +
	"hosted.nodeAddress, and then update the cluster's settings"

// IsInternal reports whether an API server's URL names a Service, which only pods of the hosting cluster can resolve.
func IsInternal(server string) bool {
	address, err := url.Parse(server)

	return err == nil && strings.HasSuffix(address.Hostname(), ".svc")
}
