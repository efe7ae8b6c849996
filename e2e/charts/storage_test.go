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
			"rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["persistentvolumeclaims"], "operations": ["CREATE"]}],
			"matchConditions": [{"name": "class-has-a-quota", "expression": "false"}]
		}]}`
	)

	s := newSite(t)
	s.helm("install", release, charts+release)

	configuration := &admissionregistrationv1.ValidatingWebhookConfiguration{}
	key := client.ObjectKey{Name: release + "." + s.namespace}
	s.Expect(s.Get(t.Context(), key, configuration)).To(Succeed())
	s.Expect(configuration.Webhooks[1]).
		To(And(HaveField("Name", "quota.storage.quartet.dev"), HaveField("Rules", BeEmpty())))

	s.Expect(s.Patch(t.Context(), configuration, client.RawPatch(types.StrategicMergePatchType, []byte(scope)))).
		To(Succeed())
	s.helm("upgrade", release, charts+release, "--set", "replicas=2")
	s.Expect(s.Get(t.Context(), key, configuration)).To(Succeed())
	s.Expect(configuration.Webhooks).
		To(ContainElement(And(HaveField("Rules", HaveLen(1)), HaveField("MatchConditions", HaveLen(1)))))

	s.helm("uninstall", release)
	s.Expect(s.Get(t.Context(), key, configuration)).To(MatchError(ContainSubstring("not found")))
}
