package driverset

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

// renderSCC renders OpenShift's SecurityContextConstraints, which let the drivers' pods be privileged.
func renderSCC(state State) ([]runtime.ApplyConfiguration, error) {
	if !state.serves[platform.SCC] || state.set.Spec.External {
		return nil, nil
	}

	userPrefix := "system:serviceaccount:" + state.set.Namespace + ":"

	var users []string
	for _, driver := range state.drivers() {
		users = append(users, userPrefix+driver.provisionerAccount(), userPrefix+driver.nodePluginAccount())
	}

	runAsAny := foreignkind.Fields{"type": "RunAsAny"}

	scc := platform.SCC.Render(metav1.ObjectMeta{Name: "ocs-csi-scc"}, foreignkind.Fields{
		"users":                    users,
		"allowPrivilegedContainer": true,
		"allowedCapabilities":      []string{"SYS_ADMIN"},
		"readOnlyRootFilesystem":   false,
		"allowHostDirVolumePlugin": true,
		"allowHostNetwork":         true,
		"allowHostPID":             true,
		"allowHostPorts":           true,
		"allowHostIPC":             false,
		"runAsUser":                runAsAny,
		"seLinuxContext":           runAsAny,
		"fsGroup":                  runAsAny,
		"supplementalGroups":       runAsAny,
		"volumes":                  []string{"configMap", "emptyDir", "hostPath", "projected"},
	})

	return []runtime.ApplyConfiguration{scc}, nil
}
