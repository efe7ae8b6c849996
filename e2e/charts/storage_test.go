package charts_test

import (
	"testing"

	. "github.com/onsi/gomega"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestTheQuotaWebhookMatchesNothingAtFirstAndKeepsItsScopeThroughAnUpgrade(t *testing.T) {
	const (
		release = "storage-client-operator"
		scope   = `{"webhooks": [{
			"name": "quota.storage.quartet.dev",
			"rules": [{
				"apiGroups": [""],
				"apiVersions": ["v1"],
				"resources": ["persistentvolumeclaims"],
				"operations": ["CREATE"]
			}],
			"matchConditions": [{"name": "class-has-a-quota", "expression": "false"}]
		}]}`
	)

	server := newServer(t)
	server.helm("install", release, charts+release)

	configuration := &admissionregistrationv1.ValidatingWebhookConfiguration{}
	key := client.ObjectKey{Name: release + "." + server.namespace}
	server.Expect(server.Get(t.Context(), key, configuration)).To(Succeed())
	server.Expect(configuration.Webhooks[1]).
		To(And(HaveField("Name", "quota.storage.quartet.dev"), HaveField("Rules", BeEmpty())))

	// The operator would set this scope, but none runs here.
	patch := client.RawPatch(types.StrategicMergePatchType, []byte(scope))
	server.Expect(server.Patch(t.Context(), configuration, patch)).To(Succeed())

	server.helm("upgrade", release, charts+release, "--set", "replicas=2")
	server.Expect(server.Get(t.Context(), key, configuration)).To(Succeed())
	server.Expect(configuration.Webhooks).
		To(ContainElement(And(HaveField("Rules", HaveLen(1)), HaveField("MatchConditions", HaveLen(1)))))

	server.helm("uninstall", release)
	server.Expect(server.Get(t.Context(), key, configuration)).To(MatchError(ContainSubstring("not found")))
}
