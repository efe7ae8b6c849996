package remote

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

const maxMonitors = 32

// Config is the configuration that concerns all of a consumer's claims.
type Config struct {
	// Monitors are HOST:PORT, sorted.
	Monitors []string
	pb.Usage
	// QuotaSpec is the spec of an OpenShift ClusterResourceQuota, as the provider has written it.
	QuotaSpec map[string]any
}

// configParser collects the resources of an answer to GetStorageConfig.
type configParser struct {
	config Config

	// A provider can list the monitors in two resources.
	configMapMonitors  []string
	connectionMonitors []string
}

// monitorData is the data of either resource that lists the monitors.
type monitorData struct {
	// Data is the ConfigMap's list, with commas between its entries.
	Data string
	// Monitors is the CephConnection's list.
	Monitors []string
}

// parseConfig reads an answer to GetStorageConfig. It skips the kinds of resource that it does not know.
func parseConfig(answer *pb.Config) (Config, error) {
	var parser configParser
	for _, item := range answer.GetResources() {
		if err := parser.add(item); err != nil {
			return Config{}, invalidResource(item)
		}
	}

	// Only the CephConnection is sure to have the ports that go with the provider's mount options. After an upgrade,
	// the ConfigMap may go on listing those of the older wire protocol.
	monitors := monitorAddresses(parser.connectionMonitors)
	if len(monitors) == 0 {
		monitors = monitorAddresses(parser.configMapMonitors)
	}

	if len(monitors) == 0 || len(monitors) > maxMonitors {
		return Config{}, fmt.Errorf("it has no monitor as HOST:PORT, or more than %d", maxMonitors)
	}

	config := parser.config
	config.Monitors = monitors

	return config, nil
}

// invalidResource leaves out the decoder's error, which could quote a Secret's data.
func invalidResource(item *pb.Resource) error {
	return fmt.Errorf("its %s %s does not have the expected JSON", item.GetKind(), item.GetName())
}

func (p *configParser) add(item *pb.Resource) error {
	switch item.GetKind() {
	case pb.KindConfigMap:
		return p.addConfigMap(item)
	case pb.KindConnection:
		return p.addConnection(item)
	case pb.KindUsage:
		return p.addUsage(item)
	case pb.KindQuota:
		return p.addQuota(item)
	default:
		return nil
	}
}

func (p *configParser) addConfigMap(item *pb.Resource) error {
	if item.GetName() != pb.MonitorsName {
		return nil
	}

	var data monitorData
	if err := json.Unmarshal(item.GetData(), &data); err != nil {
		return err
	}

	p.configMapMonitors = strings.Split(data.Data, ",")

	return nil
}

func (p *configParser) addConnection(item *pb.Resource) error {
	var data monitorData
	if err := json.Unmarshal(item.GetData(), &data); err != nil {
		return err
	}

	p.connectionMonitors = data.Monitors

	return nil
}

func (p *configParser) addUsage(item *pb.Resource) error {
	var usage pb.Usage
	if err := json.Unmarshal(item.GetData(), &usage); err != nil {
		return err
	}

	// A ClusterResourceQuota earlier in the answer may have given the quota.
	if usage.Quota == nil {
		usage.Quota = p.config.Quota
	}

	p.config.Usage = usage

	return nil
}

func (p *configParser) addQuota(item *pb.Resource) error {
	var spec struct{ Quota corev1.ResourceQuotaSpec }
	if err := json.Unmarshal(item.GetData(), &spec); err != nil {
		return err
	}

	if size, isLimited := spec.Quota.Hard[corev1.ResourceRequestsStorage]; isLimited {
		p.config.Quota = &size
	}

	return json.Unmarshal(item.GetData(), &p.config.QuotaSpec)
}

// monitorAddresses returns the valid addresses among entries of the form HOST:PORT or NAME=HOST:PORT.
func monitorAddresses(entries []string) []string {
	var addresses []string
	for _, entry := range entries {
		if _, afterName, hasName := strings.Cut(entry, "="); hasName {
			entry = afterName
		}

		address, err := CheckEndpoint(entry)
		if err != nil {
			continue
		}

		addresses = append(addresses, address)
	}

	slices.Sort(addresses)

	return slices.Compact(addresses)
}
