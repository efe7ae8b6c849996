package client_test

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

// The kit deletes the resource of every scenario, so each has the consent that the simulated provider needs.
func TestKit(t *testing.T) {
	t.Run("StorageClient", clientKit)
	t.Run("StorageClaim", claimKit)
	t.Run("DriverSet", driversKit)
}

func clientKit(t *testing.T) {
	type steps = []testkit.Step[*storageClient, model]
	kit := suiteOf(clients)
	first := newModel().first
	edit := testkit.Merging[*storageClient]
	limited := changing(func(p *odfprovider.Provider) { p.Quota = "5Gi" })
	objects := []client.Object{driversWith("{external: true}"), secretOf("ticket", "{ticket: "+ticketOf("stored")+", other: "+ticketOf("b")+"}")}
	byReference := "{spec: {onboardingTicket: '', onboardingTicketSecretRef: {name: ticket}}}"
	kit.Scenarios = []testkit.Scenario[*storageClient, model]{
		{Name: "onboard", Resource: clientOf("a", byReference, withClaims, erasable), Objects: objects, Given: limited},
		{
			Name:     "mend and connect",
			Resource: clientOf("a", erasable),
			Objects:  objects,
			Steps: steps{
				{Name: "bad endpoint", Edit: edit("{spec: {storageProviderEndpoint: 'https://a'}}"), Stalls: true},
				{
					Name: "mend",
					Edit: edit("{spec: {storageProviderEndpoint: '" + first.Endpoint + "', tls: {pin: '" + first.Pin() + "'}}}"),
				},
			},
		},
		{
			Name:     "offboard",
			Resource: clientOf("a", withClaims, erasable),
			Objects:  objects,
			Given:    limited,
			Steps: steps{
				{Name: "no quota", Disturb: changing(func(p *odfprovider.Provider) { p.Quota = "" })},
				{Name: "delete", Delete: true},
			},
		},
	}

	// Each of these only ever decides whether the provider is let in, which the conditions state.
	stating := func(with string, values ...string) testkit.Field {
		return testkit.Field{With: with, Values: values, Announced: true}
	}
	withCA := fmt.Sprintf("{tls: {caBundle: %q}}", first.CA())
	kit.Fields = testkit.Fields[*storageClient]{
		Resource: clientOf("a"),
		Objects:  objects,
		ByPath: map[string]testkit.Field{
			"spec.storageProviderEndpoint": stating("", "nowhere.test:1"),
			"spec.onboardingTicket":        stating("{onboardingTicket: a}", "a.b"),
			"spec.onboardingTicketSecretRef.name": stating(
				"{onboardingTicket: null, onboardingTicketSecretRef: {name: absent}}", "other"),
			"spec.onboardingTicketSecretRef.key": stating(
				"{onboardingTicket: null, onboardingTicketSecretRef: {name: absent}}", "other"),
			"spec.tls.caBundle":        stating("", fmt.Sprintf("%q", first.CA())),
			"spec.tls.serverName":      stating(withCA, "other.test"),
			"spec.tls.trustOnFirstUse": {With: "{tls: null}", Values: []string{"true"}, Fresh: true},
			"spec.tls.pin":             stating("", "'"+newModel().second.Pin()+"'"),
		},
	}

	kit.Run(t)
}

func claimKit(t *testing.T) {
	kit := suiteOf(claims)
	objects := []client.Object{driversWith("{external: true}"), clientOf("a")}
	kit.Immutable = true
	kit.Scenarios = []testkit.Scenario[*storageClaim, model]{
		{Name: "block", Resource: claimOf("disks", "{type: block}", erasable), Objects: objects},
		{
			Name:     "changes at the provider",
			Resource: claimOf("files", "{type: SharedFile, storageClient: a}", erasable),
			Objects:  objects,
			Steps: []testkit.Step[*storageClaim, model]{
				{
					Name: "new key and monitors",
					Disturb: changing(func(p *odfprovider.Provider) {
						p.Key = "AQsimulatedCephKeyTwo=="
						p.Monitors = []string{"10.1.0.9:3300"}
					}),
				},
				{
					Name:    "new parameter",
					Disturb: changing(func(p *odfprovider.Provider) { p.Extra = map[string]string{"mounter": "fuse"} }),
				},
				{Name: "delete", Delete: true},
			},
		},
	}

	kit.Fields = testkit.Fields[*storageClaim]{
		Resource: claimOf("disks", "{type: block}"),
		Objects:  objects,
		ByPath: map[string]testkit.Field{
			"spec.type":             {Values: []string{"sharedfile"}},
			"spec.storageClient":    {Values: []string{"absent"}, Refused: true},
			"spec.encryptionMethod": {Values: []string{"vault"}},
			"spec.storageProfile":   {Values: []string{"ssd"}},
		},
	}

	kit.Run(t)
}

func driversKit(t *testing.T) {
	kit := suiteOf(driverSets)
	edit := testkit.Merging[*driverSet]
	kit.Scenarios = []testkit.Scenario[*driverSet, model]{
		{Name: "create", Resource: driversWith("{images: {console: 'console:1'}}")},
		{
			Name:     "edit and delete",
			Resource: driversWith("{}"),
			Steps: []testkit.Step[*driverSet, model]{
				{Name: "move", Edit: edit("{spec: {kubeletDir: /k, images: {plugin: 'cephcsi:2'}}}")},
				{Name: "hand over", Edit: edit("{spec: {external: true}}")},
				{Name: "delete", Delete: true},
			},
		},
	}

	fields := map[string]testkit.Field{}
	for value, paths := range map[string]string{
		"true":    "external fenceLostNodes rbd.disabled cephfs.disabled",
		"fuse":    "cephfs.mounter",
		"/k":      "kubeletDir",
		"{a: b}":  "alertLabels",
		"other:1": "images.plugin images.provisioner images.attacher images.resizer images.snapshotter images.registrar images.addons images.console",
	} {
		for field := range strings.FieldsSeq(paths) {
			fields["spec."+field] = testkit.Field{Values: []string{value}}
		}
	}

	for pods, container := range map[string]string{
		"provisioners": "csi-attacher",
		"nodePlugins":  "csi-rbdplugin",
		"console":      "console",
	} {
		for field, value := range podFields(container) {
			fields["spec."+pods+"."+field] = testkit.Field{
				With:   "{images: {console: 'console:1'}}",
				Values: []string{value},
			}
		}
	}

	kit.Fields = testkit.Fields[*driverSet]{Resource: driversWith("{}"), ByPath: fields}
	kit.Run(t)
}

func podFields(container string) map[string]string {
	return map[string]string{
		"labels":                    "{a: b}",
		"annotations":               "{a: b}",
		"resources.requests":        "{memory: 200Mi}",
		"resources.limits":          "{memory: 200Mi}",
		"containerResources":        "{" + container + ": {limits: {memory: 1Gi}}}",
		"imagePullSecrets":          "[{name: registry}]",
		"nodeSelector":              "{a: b}",
		"tolerations":               "[{operator: Exists, effect: NoExecute, tolerationSeconds: 60}]",
		"affinity":                  "{nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {}}]}}",
		"topologySpreadConstraints": "[{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]",
		"priorityClassName":         "storage",
	}
}
