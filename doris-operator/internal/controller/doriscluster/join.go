package doriscluster

import (
	"cmp"
	"net"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	dorisv1 "github.com/quartet-operators/quartet/doris-operator/api/doris/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// feEndpoints is the content of a feAddress. Both fields may be unset.
type feEndpoints struct {
	hosts []string
	port  int32
}

func endpointsOf(address *dorisv1.FeAddress) feEndpoints {
	if address == nil || address.Endpoints == nil {
		return feEndpoints{}
	}

	return feEndpoints{
		hosts: slices.Concat(address.Endpoints.Address, address.Endpoints.EarlierAddress),
		port:  address.Endpoints.Port,
	}
}

// joinFEs tells a group through which FEs its nodes join the cluster.
func (r resolver) joinFEs(group *nodegroup.Group, address *dorisv1.FeAddress) {
	field := group.Field + ".feAddress.endpoints"
	endpoints := endpointsOf(address)

	for _, host := range endpoints.hosts {
		if !isValidHost(host) {
			r.Refuse(field+".address", "%q is not a host name or an IP address. Give a port in the field port", host)
		}
	}

	if r.resource.Spec.FeSpec == nil {
		r.joinExternalFEs(group, field, endpoints)
	} else {
		r.joinOwnFEs(group, field, endpoints)
	}
}

func isValidHost(host string) bool {
	if net.ParseIP(host) != nil {
		return true
	}

	name := strings.ToLower(strings.TrimSuffix(host, "."))

	return len(validation.IsDNS1123Subdomain(name)) == 0
}

// joinExternalFEs also notes the FEs as those that the operator calls.
func (r resolver) joinExternalFEs(group *nodegroup.Group, field string, endpoints feEndpoints) {
	if len(endpoints.hosts) == 0 {
		r.Refuse(field+".address", "is missing, and so is spec.feSpec. Give one of them")
	}

	port := cmp.Or(endpoints.port, nodegroup.DefaultQueryPort)

	for _, host := range endpoints.hosts {
		address := net.JoinHostPort(host, strconv.Itoa(int(port)))

		if !slices.Contains(r.Cluster.ExternalFEs, address) {
			r.Cluster.ExternalFEs = append(r.Cluster.ExternalFEs, address)
		}
	}

	group.JoinFEs(endpoints.hosts, port)
}

// joinOwnFEs uses the group's own feAddress if it has hosts, else that of feSpec, else the FEs' Service.
func (r resolver) joinOwnFEs(group *nodegroup.Group, field string, endpoints feEndpoints) {
	hosts := endpoints.hosts
	port := endpoints.port

	if len(hosts) > 0 && group.Role != doris.FE {
		r.Warn(field,
			"must lead to the FEs of spec.feSpec, since those are what the operator asks before it removes a node")
	}

	if len(hosts) == 0 {
		inherited := endpointsOf(r.resource.Spec.FeSpec.FeAddress)

		hosts = inherited.hosts
		port = cmp.Or(port, inherited.port)
	}

	if len(hosts) == 0 {
		hosts = []string{clientServiceName(r.resource.Name, doris.FE)}
	}

	// While the FEs themselves are being resolved, they are not in the cluster yet.
	frontends := group
	if group.Role != doris.FE {
		frontends = r.Cluster.FE()
	}

	group.JoinFEs(hosts, cmp.Or(port, frontends.QueryPort))
}
