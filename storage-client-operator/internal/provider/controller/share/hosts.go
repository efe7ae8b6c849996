package share

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

// maxHostsInMessage keeps a condition's message short.
const maxHostsInMessage = 10

// hostsOf returns the hosts of the connections, sorted and without duplicates.
func hostsOf(connections []ceph.Connection) []string {
	var hosts []string
	for _, connection := range connections {
		hosts = append(hosts, connection.Host().String())
	}

	slices.Sort(hosts)

	return slices.Compact(hosts)
}

// joinHosts lists the first few hosts for a message, and counts the others.
func joinHosts(hosts []string) string {
	if len(hosts) <= maxHostsInMessage {
		return strings.Join(hosts, ", ")
	}

	listed := strings.Join(hosts[:maxHostsInMessage], ", ")

	return fmt.Sprintf("%s and %d more", listed, len(hosts)-maxHostsInMessage)
}
