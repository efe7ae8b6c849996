// Package client_test runs the three controllers of a client cluster together, against simulated providers.
package client_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/storage-client-operator/api/crds"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/driverset"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/storageclaim"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/storageclient"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/optionalcrds"
)

const chart = "../../../../charts/storage-client-operator"

type (
	storageClient = ocs.StorageClient
	storageClaim  = ocs.StorageClaim
	driverSet     = storage.DriverSet
)

var (
	env     *testenv.Env
	release *testenv.Release
	admin   client.Client
)

func TestMain(m *testing.M) {
	testenv.Main(m, testenv.Options{CRDs: []string{"../../../api/crds"}}, func(started *testenv.Env) (err error) {
		env = started
		unlimited := rest.CopyConfig(env.Config)
		unlimited.QPS = -1
		admin, err = client.New(unlimited, client.Options{})
		if err != nil {
			return err
		}

		release, err = env.InstallRelease(chart)

		return errors.Join(err, optionalcrds.Install(env, platform.SnapshotClass, platform.SnapshotContent, platform.AddonsNode, platform.PrometheusRule, platform.Subscription,
			platform.ClusterQuota, platform.SCC, platform.ConsolePlugin, platform.ClusterVersion, platform.DNS))
	}, ocs.AddToScheme, storage.AddToScheme)
}

// model is two providers. The first speaks 4.18, and the second 4.16.
type model struct{ first, second *odfprovider.Provider }

func newModel() model { return model{odfprovider.New(1, 18), odfprovider.New(2, 16)} }

// newWorldsModel also empties the Role that the operator fills in. It is the chart's, so the kit would leave it
// as the last run did, and two runs would differ in their writes.
func newWorldsModel() model {
	const name = "ocs-client-operator-csi-rbd-plugin-secrets"

	role := &rbacv1.Role{ObjectMeta: metav1.ObjectMeta{Namespace: release.Namespace, Name: name}}
	empty := client.RawPatch(types.MergePatchType, []byte(`{"rules": null}`))
	if err := admin.Patch(context.Background(), role, empty); err != nil {
		panic(err)
	}

	return newModel()
}

// brokenImage is the one whose pods never become ready.
const brokenImage = "broken:1"

func (model) Run(_ context.Context, pod *corev1.Pod, _ client.Reader) (bool, string) {
	return !slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Image == brokenImage }), ""
}

func (model) Stop(*corev1.Pod) {}
func (model) Tick() bool       { return false }
func (m model) State() string  { return m.first.State() + m.second.State() }

// Check holds that a provider erases only the storage of a claim that is being deleted, and only with consent.
func (m model) Check(ctx context.Context, objects client.Reader) (err error) {
	m.first.Change(func(p *odfprovider.Provider) {
		for _, name := range p.Erased {
			claim := &storageClaim{}
			owner := &storageClient{}

			if objects.Get(ctx, client.ObjectKey{Name: name}, claim) != nil {
				continue
			}

			_ = objects.Get(ctx, client.ObjectKey{Name: identity.ClientNameOf(claim)}, owner)

			agreed := claim.Annotations[ocs.EraseAnnotation] == "true" || owner.Annotations[ocs.EraseAnnotation] == "true"
			if claim.DeletionTimestamp == nil || !agreed {
				err = fmt.Errorf("the storage of %s has been erased", name)
			}
		}

		p.Erased = nil
	})

	return err
}

func clients(m model, outside testkit.Outside) component.Definition[*storageClient, storageclient.State] {
	return storageclient.Define(storageclient.Options{
		Namespace: release.Namespace,
		Remote:    odfprovider.Client(outside, m.first, m.second),
	})
}

func claims(m model, outside testkit.Outside) component.Definition[*storageClaim, storageclaim.State] {
	return storageclaim.Define(storageclaim.Options{
		Namespace: release.Namespace,
		Remote:    odfprovider.Client(outside, m.first, m.second),
	})
}

func driverSets(model, testkit.Outside) component.Definition[*driverSet, driverset.State] {
	return driverset.Define(driverset.Options{Namespace: release.Namespace})
}

// suiteOf has the other two controllers run beside one.
func suiteOf[R component.Resource, S any](define func(model, testkit.Outside) component.Definition[R, S]) testkit.Suite[R, S, model] {
	return testkit.Suite[R, S, model]{
		Env:       env,
		Account:   release.Account,
		Namespace: release.Namespace,
		Confined:  true,
		Scheme:    scheme.Scheme,
		CRDs:      crds.FS,
		NewModel:  newWorldsModel,
		Define:    define,
		Fit:       fit,
		// A mismatch is reported with the pin that the provider shows in every handshake.
		PublicKeys: []string{"pin"},
		Beside: func(m model, outside testkit.Outside) []testkit.Companion {
			all := []testkit.Companion{testkit.NewCompanion(clients(m, outside)), testkit.NewCompanion(claims(m, outside)), testkit.NewCompanion(driverSets(m, outside))}

			own := slices.IndexFunc([]any{&storageClient{}, &storageClaim{}, &driverSet{}}, func(kind any) bool {
				_, is := kind.(R)
				return is
			})

			return slices.Delete(all, own, own+1)
		},
	}
}

func fit(object client.Object) {
	const sized = "{resources: {limits: {cpu: 500m, memory: 256Mi}}}"

	if set, isDriverSet := object.(*driverSet); isDriverSet {
		testkit.Merging[*driverSet]("spec: {provisioners: " + sized + ", nodePlugins: " + sized + ", console: " + sized + "}")(set)
	}
}

func ticketOf(id string) string { return odfprovider.Ticket(ticket.Ticket{ID: id}) }

// clientOf is that of the first provider, and makes no claims unless the YAML says so.
func clientOf(name string, texts ...string) *storageClient {
	base := fmt.Sprintf(`{metadata: {name: %s, annotations: {%s: "true"}}, spec: {storageProviderEndpoint: "provider-1.test:50051", onboardingTicket: %q, tls: {trustOnFirstUse: true}}}`, name, ocs.ClaimsMadeAnnotation, ticketOf(name))
	return testkit.FromYAML[storageClient](append([]string{base}, texts...)...)
}

const withClaims = "{metadata: {annotations: {" + ocs.ClaimsMadeAnnotation + ": 'false'}}}"

const erasable = "{metadata: {annotations: {" + ocs.EraseAnnotation + ": 'true'}}}"

func claimOf(name, spec string, texts ...string) *storageClaim {
	return testkit.FromYAML[storageClaim](append([]string{"{metadata: {name: " + name + "}, spec: " + spec + "}"}, texts...)...)
}

func driversWith(spec string) *driverSet {
	return testkit.FromYAML[driverSet]("{metadata: {name: " + driverset.Name + "}, spec: " + spec + "}")
}

func secretOf(name, data string) *corev1.Secret {
	secret := testkit.FromYAML[corev1.Secret]("{metadata: {name: " + name + "}, stringData: " + data + "}")
	secret.Data = map[string][]byte{}
	for key, value := range secret.StringData {
		secret.Data[key] = []byte(value)
	}

	secret.StringData = nil

	return secret
}

func changing(change func(*odfprovider.Provider)) func(model) {
	return func(m model) { m.first.Change(change) }
}
