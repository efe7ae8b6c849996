package client_test

import (
	"strconv"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

// TestKit runs the library's test kit on each kind. The kit deletes the resource of every scenario, so each has the
// consent that the simulated provider needs.
func TestKit(t *testing.T) {
	t.Run("StorageClient", runClientKit)
	t.Run("StorageClaim", runClaimKit)
	t.Run("DriverSet", runDriverSetKit)
}

func runClientKit(t *testing.T) {
	objects := []client.Object{
		newDriverSet("{external: true}"),
		newSecret("ticket", map[string]string{"ticket": newTicket("stored"), "other": newTicket("b")}),
	}

	kit := newSuite(defineClients)
	kit.Scenarios = clientScenarios(objects)
	kit.Fields = testkit.Fields[*storageClient]{Resource: newClient("a"), Objects: objects, ByPath: clientFields()}

	kit.Run(t)
}

func clientScenarios(objects []client.Object) []testkit.Scenario[*storageClient, model] {
	type steps = []testkit.Step[*storageClient, model]

	const withTicketInSecret = "{spec: {onboardingTicket: '', onboardingTicketSecretRef: {name: ticket}}}"

	provider := newModel().first
	edit := testkit.Merging[*storageClient]
	setQuota := changingProvider(func(p *odfprovider.Provider) { p.Quota = "5Gi" })
	removeQuota := changingProvider(func(p *odfprovider.Provider) { p.Quota = "" })

	return []testkit.Scenario[*storageClient, model]{
		{
			Name:     "onboard",
			Resource: newClient("a", withTicketInSecret, withDefaultClaims, withEraseConsent),
			Objects:  objects,
			Given:    setQuota,
		},
		{
			Name:     "mend and connect",
			Resource: newClient("a", withEraseConsent),
			Objects:  objects,
			Steps: steps{
				{Name: "bad endpoint", Edit: edit(withEndpoint("https://a")), Stalls: true},
				{Name: "mend", Edit: edit(withEndpoint(provider.Endpoint), withPin(provider.Pin()))},
			},
		},
		{
			Name:     "offboard",
			Resource: newClient("a", withDefaultClaims, withEraseConsent),
			Objects:  objects,
			Given:    setQuota,
			Steps: steps{
				{Name: "no quota", Disturb: removeQuota},
				{Name: "delete", Delete: true},
			},
		},
	}
}

// clientFields marks most fields as Announced. They only decide whether the client connects, which the conditions say.
func clientFields() map[string]testkit.Field {
	const withMissingSecret = "{onboardingTicket: null, onboardingTicketSecretRef: {name: absent}}"

	providers := newModel()
	quotedCA := strconv.Quote(providers.first.CA())
	otherPin := "'" + providers.second.Pin() + "'"
	withCA := "{tls: {caBundle: " + quotedCA + "}}"

	return map[string]testkit.Field{
		"spec.storageProviderEndpoint": {Values: []string{"nowhere.test:1"}, Announced: true},
		"spec.onboardingTicket":        {With: "{onboardingTicket: a}", Values: []string{"a.b"}, Announced: true},

		"spec.onboardingTicketSecretRef.name": {With: withMissingSecret, Values: []string{"other"}, Announced: true},
		"spec.onboardingTicketSecretRef.key":  {With: withMissingSecret, Values: []string{"other"}, Announced: true},

		"spec.tls.caBundle":        {Values: []string{quotedCA}, Announced: true},
		"spec.tls.serverName":      {With: withCA, Values: []string{"other.test"}, Announced: true},
		"spec.tls.pin":             {Values: []string{otherPin}, Announced: true},
		"spec.tls.trustOnFirstUse": {With: "{tls: null}", Values: []string{"true"}, Fresh: true},
	}
}

func runClaimKit(t *testing.T) {
	objects := []client.Object{newDriverSet("{external: true}"), newClient("a")}

	changeKeyAndMonitors := changingProvider(func(p *odfprovider.Provider) {
		p.Key = "AQsimulatedCephKeyTwo=="
		p.Monitors = []string{"10.1.0.9:3300"}
	})
	addParameter := changingProvider(func(p *odfprovider.Provider) {
		p.ExtraParameters = map[string]string{"mounter": "fuse"}
	})

	kit := newSuite(defineClaims)
	kit.Immutable = true

	kit.Scenarios = []testkit.Scenario[*storageClaim, model]{
		{
			Name:     "block",
			Resource: newClaim("disks", "{type: block}", withEraseConsent),
			Objects:  objects,
		},
		{
			Name:     "changes at the provider",
			Resource: newClaim("files", "{type: SharedFile, storageClient: a}", withEraseConsent),
			Objects:  objects,
			Steps: []testkit.Step[*storageClaim, model]{
				{Name: "new key and monitors", Disturb: changeKeyAndMonitors},
				{Name: "new parameter", Disturb: addParameter},
				{Name: "delete", Delete: true},
			},
		},
	}

	kit.Fields = testkit.Fields[*storageClaim]{
		Resource: newClaim("disks", "{type: block}"),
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

const withConsoleImage = "{images: {console: 'console:1'}}"

func runDriverSetKit(t *testing.T) {
	edit := testkit.Merging[*driverSet]

	kit := newSuite(defineDriverSets)

	kit.Scenarios = []testkit.Scenario[*driverSet, model]{
		{
			Name:     "create",
			Resource: newDriverSet(withConsoleImage),
		},
		{
			Name:     "edit and delete",
			Resource: newDriverSet("{}"),
			Steps: []testkit.Step[*driverSet, model]{
				{Name: "move", Edit: edit("{spec: {kubeletDir: /k, images: {plugin: 'cephcsi:2'}}}")},
				{Name: "hand over", Edit: edit("{spec: {external: true}}")},
				{Name: "delete", Delete: true},
			},
		},
	}

	kit.Fields = testkit.Fields[*driverSet]{Resource: newDriverSet("{}"), ByPath: driverSetFields()}

	kit.Run(t)
}

func driverSetFields() map[string]testkit.Field {
	fields := map[string]testkit.Field{
		"spec.external":        {Values: []string{"true"}},
		"spec.fenceLostNodes":  {Values: []string{"true"}},
		"spec.rbd.disabled":    {Values: []string{"true"}},
		"spec.cephfs.disabled": {Values: []string{"true"}},
		"spec.cephfs.mounter":  {Values: []string{"fuse"}},
		"spec.kubeletDir":      {Values: []string{"/k"}},
		"spec.alertLabels":     {Values: []string{"{a: b}"}},
	}

	images := []string{"plugin", "provisioner", "attacher", "resizer", "snapshotter", "registrar", "addons", "console"}
	for _, image := range images {
		fields["spec.images."+image] = testkit.Field{Values: []string{"other:1"}}
	}

	// Each kind of pod is listed with one of its containers.
	containersByPod := map[string]string{
		"provisioners": "csi-attacher",
		"nodePlugins":  "csi-rbdplugin",
		"console":      "console",
	}

	for pod, container := range containersByPod {
		for field, value := range podFieldValues(container) {
			fields["spec."+pod+"."+field] = testkit.Field{With: withConsoleImage, Values: []string{value}}
		}
	}

	return fields
}

// podFieldValues has a value for each field of storage.Pods.
func podFieldValues(container string) map[string]string {
	const affinity = "{nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {}}]}}"

	return map[string]string{
		"labels":                    "{a: b}",
		"annotations":               "{a: b}",
		"resources.requests":        "{memory: 200Mi}",
		"resources.limits":          "{memory: 200Mi}",
		"containerResources":        "{" + container + ": {limits: {memory: 1Gi}}}",
		"imagePullSecrets":          "[{name: registry}]",
		"nodeSelector":              "{a: b}",
		"tolerations":               "[{operator: Exists, effect: NoExecute, tolerationSeconds: 60}]",
		"affinity":                  affinity,
		"topologySpreadConstraints": "[{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]",
		"priorityClassName":         "storage",
	}
}
