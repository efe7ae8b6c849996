package remote

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

const mostMonitors = 32

// Config is what concerns all of a consumer's claims.
type Config struct {
	Monitors []string
	pb.Usage
	// QuotaSpec is that of an OpenShift ClusterResourceQuota, as the provider has written it.
	QuotaSpec map[string]any
}

func unreadable(format string, args ...any) outcome.Outcome {
	result := outcome.Blocked("UnreadableAnswer", format, args...)
	result.Message = "the provider's answer is not used, because " + quote(result.Message)

	return result
}

// readConfig skips the kinds that it does not know.
func readConfig(answer *pb.Config) (config Config, _ outcome.Outcome) {
	var named, typed []string
	for _, item := range answer.GetResources() {
		var data struct {
			Data     string
			Monitors []string
		}

		var sizes pb.Usage
		var limits struct{ Quota corev1.ResourceQuotaSpec }
		var err error
		switch item.GetKind() {
		case pb.KindConfigMap:
			if item.GetName() == pb.MonitorsName {
				err = json.Unmarshal(item.GetData(), &data)
				named = strings.Split(data.Data, ",")
			}
		case pb.KindConnection:
			err = json.Unmarshal(item.GetData(), &data)
			typed = data.Monitors
		case pb.KindUsage:
			err = json.Unmarshal(item.GetData(), &sizes)
			sizes.Quota = cmp.Or(sizes.Quota, config.Quota)
			config.Usage = sizes
		case pb.KindQuota:
			err = cmp.Or(json.Unmarshal(item.GetData(), &limits), json.Unmarshal(item.GetData(), &config.QuotaSpec))

			if size, limited := limits.Quota.Hard[corev1.ResourceRequestsStorage]; limited {
				config.Quota = &size
			}
		}

		if err != nil {
			return Config{}, unreadable("its %s %s is not the JSON of one", item.GetKind(), item.GetName())
		}
	}

	// Only the typed list has the ports that go with the provider's mount options. After an upgrade, its
	// ConfigMap may go on listing those of the older protocol.
	config.Monitors = addresses(typed)
	if len(config.Monitors) == 0 {
		config.Monitors = addresses(named)
	}

	if len(config.Monitors) == 0 || len(config.Monitors) > mostMonitors {
		return Config{}, unreadable("it has no monitor as HOST:PORT, or more than %d", mostMonitors)
	}

	return config, outcome.Done()
}

func addresses(entries []string) (monitors []string) {
	for _, entry := range entries {
		if address, err := CheckEndpoint(entry[strings.IndexByte(entry, '=')+1:]); err == nil {
			monitors = append(monitors, address)
		}
	}

	slices.Sort(monitors)

	return slices.Compact(monitors)
}
