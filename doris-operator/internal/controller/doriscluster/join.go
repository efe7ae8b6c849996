package doriscluster

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	dorisv1 "github.com/quartet-operators/quartet/doris-operator/api/doris/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// join takes the FEs from the group's own feAddress, else from that of feSpec, else from the cluster's Service.
func (d describer) join(g *nodegroup.Group, address *dorisv1.FeAddress) {
	field := g.Field + ".feAddress.endpoints"
	feSpec := d.resource.Spec.FeSpec

	hosts, port := endpoints(address)
	for _, host := range hosts {
		if net.ParseIP(host) == nil && len(validation.IsDNS1123Subdomain(strings.ToLower(strings.TrimSuffix(host, ".")))) > 0 {
			d.Refuse(field+".address", "%q is no host name or IP address. Give a port in the field port", host)
		}
	}

	if feSpec == nil {
		port = cmp.Or(port, nodegroup.DefaultQueryPort)

		if len(hosts) == 0 {
			d.Refuse(field+".address", "is missing, and so is spec.feSpec. Give one of them")
		}

		for _, host := range hosts {
			external := net.JoinHostPort(host, fmt.Sprint(port))
			if !slices.Contains(d.Cluster.External, external) {
				d.Cluster.External = append(d.Cluster.External, external)
			}
		}

		g.Join(hosts, port)

		return
	}

	if len(hosts) == 0 {
		var inherited int32
		hosts, inherited = endpoints(feSpec.FeAddress)
		port = cmp.Or(port, inherited)
	} else if g.Role != doris.FE {
		d.Warn(field,
			"must lead to the FEs of spec.feSpec, since those are what the operator asks before it removes a node")
	}

	if len(hosts) == 0 {
		hosts = []string{serviceName(d.resource.Name, doris.FE)}
	}

	g.Join(hosts, cmp.Or(port, cmp.Or(d.Cluster.FE(), g).QueryPort))
}

func endpoints(address *dorisv1.FeAddress) (hosts []string, port int32) {
	if address == nil || address.Endpoints == nil {
		return nil, 0
	}

	return slices.Concat(address.Endpoints.Address, address.Endpoints.EarlierAddress), address.Endpoints.Port
}
