package storageclient

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/quartet-operators/quartet/shared/component"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
)

// describe gives the status command its lines about the provider, in alphabetical order.
func describe(storageClient *ocs.StorageClient) []component.Branch {
	clientStatus := storageClient.Status

	var lines []component.Branch

	addLine := func(text string) {
		lines = append(lines, component.Branch{Text: text})
	}

	addSize := func(label string, size *resource.Quantity) {
		if size != nil {
			addLine(label + ": " + size.String())
		}
	}

	addLine("monitors: " + cmp.Or(strings.Join(clientStatus.Monitors, ", "), "unknown"))
	addSize("provisioned", clientStatus.Provisioned)
	addSize("quota", clientStatus.Quota)
	addSize("used", clientStatus.Used)
	addLine("version " + cmp.Or(clientStatus.ProviderVersion, "unknown"))

	return []component.Branch{{Text: "Provider " + storageClient.Spec.StorageProviderEndpoint, Branches: lines}}
}
