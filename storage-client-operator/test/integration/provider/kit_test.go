package provider_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/storage-client-operator/api/crds"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/consumer"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/cephmodel"
)

const withFileSystem = "{spec: {fileSystem: cephfs}}"

type model = *cephmodel.Model

func defineShares(m model, outside testkit.Outside) component.Definition[*storage.StorageShare, share.State] {
	return share.Define(m.Cluster(outside))
}

func defineConsumers(m model, outside testkit.Outside) component.Definition[*storage.StorageConsumer, consumer.State] {
	return consumer.Define(m.Cluster(outside))
}

// newSuite returns a suite for one controller, with the other running beside it.
func newSuite[R, OtherR component.Resource, S, OtherS any](
	t *testing.T,
	define func(model, testkit.Outside) component.Definition[R, S],
	defineOther func(model, testkit.Outside) component.Definition[OtherR, OtherS],
) testkit.Suite[R, S, model] {
	// Such a suite watches every namespace, so it needs an API server that no other test uses.
	ownEnv := testenv.StartFor(t, testenv.Options{CRDs: []string{crdDir}})

	release, err := ownEnv.InstallRelease(chart, providerOnly...)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return testkit.Suite[R, S, model]{
		Env:       ownEnv,
		Account:   release.Account,
		Namespace: release.Namespace,
		Confined:  true,
		Scheme:    scheme.Scheme,
		CRDs:      crds.FS,
		NewModel:  cephmodel.New,
		Define:    define,
		Beside: func(m model, outside testkit.Outside) []testkit.Companion {
			return []testkit.Companion{testkit.NewCompanion(defineOther(m, outside))}
		},
	}
}

// TestKit runs the library's test kit on each kind.
func TestKit(t *testing.T) {
	t.Run("StorageShare", runShareKit)
	t.Run("StorageConsumer", runConsumerKit)
}

func runShareKit(t *testing.T) {
	edit := testkit.Merging[*storage.StorageShare]
	objects := []client.Object{newConsumer("{spec: {quota: 1Gi}}")}

	kit := newSuite(t, defineShares, defineConsumers)

	kit.Scenarios = []testkit.Scenario[*storage.StorageShare, model]{
		{
			Name:     "grant",
			Resource: newShare("a", withFileSystem),
			Objects:  objects,
		},
		{
			Name:     "revoke and grant again",
			Resource: newShare("a"),
			Objects:  objects,
			Steps: []testkit.Step[*storage.StorageShare, model]{
				{Name: "revoke", Edit: edit("{spec: {state: Revoked}}")},
				{Name: "grant", Edit: edit("{spec: {state: Granted, keyGeneration: 2}}")},
				{Name: "delete", Delete: true},
			},
		},
	}

	kit.Fields = testkit.Fields[*storage.StorageShare]{
		Resource: newShare("a"),
		Objects:  objects,
		ByPath: map[string]testkit.Field{
			"spec.consumer":         {Values: []string{"absent"}},
			"spec.tenant":           {Values: []string{"other"}},
			"spec.state":            {Values: []string{"Revoked"}},
			"spec.keyGeneration":    {With: "{keyGeneration: 5}", Values: []string{"7"}, Fresh: true},
			"spec.fileSystem":       {Values: []string{"cephfs"}},
			"spec.pool":             {Values: []string{"ssd"}},
			"spec.claim":            {Values: []string{"b"}, Announced: true},
			"spec.encryptionMethod": {Values: []string{"vault"}, Announced: true},
		},
	}

	kit.Run(t)
}

func runConsumerKit(t *testing.T) {
	edit := testkit.Merging[*storage.StorageConsumer]
	objects := []client.Object{newShare("a"), newShare("b", withFileSystem)}

	kit := newSuite(t, defineConsumers, defineShares)

	kit.Scenarios = []testkit.Scenario[*storage.StorageConsumer, model]{
		{
			Name:     "activate",
			Resource: newConsumer(),
			Objects:  objects,
		},
		{
			Name:     "leave and return",
			Resource: newConsumer(),
			Objects:  objects,
			Steps: []testkit.Step[*storage.StorageConsumer, model]{
				{Name: "offboard", Edit: edit("{spec: {state: Offboarded}}")},
				{Name: "new ticket", Edit: edit("{spec: {state: Active, ticketID: t2, quota: 1Gi}}")},
				{Name: "delete", Delete: true},
			},
		},
	}

	kit.Fields = testkit.Fields[*storage.StorageConsumer]{
		Resource: newConsumer(),
		Objects:  objects,
		ByPath: map[string]testkit.Field{
			"spec.tenant":         {Values: []string{"fedcba9876543210"}},
			"spec.state":          {Values: []string{"Invited"}},
			"spec.quota":          {Values: []string{"1Gi"}},
			"spec.networks":       {Values: []string{"[192.0.2.0/24]"}},
			"spec.allowUnfencing": {With: "{networks: [192.0.2.0/24]}", Values: []string{"true"}},
			"spec.ticketID":       {Values: []string{"t2"}},
			"spec.clientName":     {Values: []string{"other"}, Announced: true},
		},
	}

	kit.Run(t)
}
