package etcd

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/crds"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/kitmodel"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type model = kitmodel.Model

var (
	testDefaults = images.Defaults{
		Etcd:   "example.invalid/etcd:v3.6.1",
		Etcd35: "example.invalid/etcd:v3.5.1",
		Agent:  "example.invalid/agent:1",
	}

	// suite runs the operator under the chart's RBAC, with auto-reconcile on as in the chart.
	suite = testkit.Suite[*v1alpha1.Etcd, State, *model]{
		Scheme:    scheme.Scheme,
		CRDs:      crds.FS,
		NewModel:  kitmodel.New,
		Define:    defineWith(true, testDefaults),
		Normalize: kitmodel.Normalize,
	}
)

func TestMain(m *testing.M) {
	testenv.Main(m, testenv.Options{CRDs: []string{"../../../api/crds"}}, func(started *testenv.Env) (err error) {
		suite.Env = started
		suite.Account, err = started.InstallChartRBAC("../../../../charts/etcd-druid")

		return err
	}, v1alpha1.AddToScheme)
}

func defineWith(autoReconcile bool, defaults images.Defaults) func(*model, testkit.Outside) Definition {
	settings := config.Default().Controllers
	settings.Etcd.EnableEtcdSpecAutoReconcile = autoReconcile

	return func(m *model, outside testkit.Outside) Definition {
		return Define(settings, defaults, m.Counted(outside))
	}
}

// etcdWith is an Etcd called "db" with the spec in YAML.
func etcdWith(spec string) *v1alpha1.Etcd {
	etcd := &v1alpha1.Etcd{ObjectMeta: metav1.ObjectMeta{Name: "db"}}
	setting(spec)(etcd)

	return etcd
}

// setting is the edit that merges YAML into the spec.
func setting(spec string) func(*v1alpha1.Etcd) {
	return func(etcd *v1alpha1.Etcd) {
		if err := yaml.UnmarshalStrict([]byte(spec), &etcd.Spec); err != nil {
			panic(err)
		}
	}
}

// tlsOf is the YAML for a listener that uses the Secrets from tlsSecrets.
func tlsOf(prefix string) string {
	return fmt.Sprintf(
		"{tlsCASecretRef: {name: %[1]s-ca}, serverTLSSecretRef: {name: %[1]s-server}, clientTLSSecretRef: {name: "+
			"%[1]s-client}}", prefix)
}

// tlsSecrets are a CA and two key pairs for each prefix.
func tlsSecrets(t *testing.T, prefixes ...string) (objects []client.Object) {
	for _, prefix := range prefixes {
		ca := certs.NewAuthority(t)
		objects = append(objects, secret(prefix+"-ca", map[string][]byte{
			"ca.crt":     ca.Cert,
			"ca.key":     ca.Key,
			"bundle.crt": append(certs.NewAuthority(t).Cert, ca.Cert...),
		}))

		for _, role := range []string{"-server", "-client"} {
			pair := ca.Issue(t, prefix+role, "db-local")
			objects = append(objects, secret(prefix+role, map[string][]byte{"tls.crt": pair.Cert, "tls.key": pair.Key}))
		}
	}

	return objects
}

func secret(name string, data map[string][]byte) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: data}
}

// s3Store is a backup section's store that uses the Secret from storeSecret.
const s3Store = "store: {provider: S3, container: backups, prefix: db, secretRef: {name: s3}}"

func storeSecret(name string) *corev1.Secret {
	return secret(name, map[string][]byte{
		"region":          []byte("region-of-" + name),
		"accessKeyID":     []byte("the-id-of-" + name),
		"secretAccessKey": []byte("the-key-of-" + name),
	})
}

// world is a settled Etcd, for tests of single behaviours.
type world struct {
	*WithT
	*testkit.World[*v1alpha1.Etcd, State, *model]
	t *testing.T
}

func emptyWorld(t *testing.T) *world {
	t.Parallel()
	return &world{WithT: NewWithT(t), World: suite.NewWorld(t), t: t}
}

func newWorld(t *testing.T, spec string, objects ...client.Object) *world {
	w := emptyWorld(t)
	w.Expect(w.Create(etcdWith(spec), objects...)).To(Succeed())
	w.settle()

	return w
}

func (w *world) settle() {
	w.t.Helper()
	w.Expect(w.Settle()).To(Succeed())
}

// edit changes the Etcd, settles, and returns the operator's writes other than to the Etcd.
func (w *world) edit(change func(*v1alpha1.Etcd)) []string {
	w.t.Helper()
	before := len(w.Writes())
	w.Expect(w.Edit(change)).To(Succeed())
	w.settle()

	return slices.DeleteFunc(slices.Clone(w.Writes()[before:]), func(write string) bool { return strings.Contains(write, " etcds/") })
}

func (w *world) upgradeOperator(autoReconcile bool, defaults images.Defaults) {
	w.Define = defineWith(autoReconcile, defaults)
	w.Expect(w.Restart()).To(Succeed())
}

func (w *world) etcd() *v1alpha1.Etcd {
	etcd, err := w.Resource()
	w.Expect(err).NotTo(HaveOccurred())

	return etcd
}

// condition is "Status Reason: message".
func (w *world) condition(conditionType string) string {
	if c := meta.FindStatusCondition(w.etcd().GetConditions(), conditionType); c != nil {
		return fmt.Sprintf("%s %s: %s", c.Status, c.Reason, c.Message)
	}

	return ""
}

func get[T any, P interface {
	*T
	client.Object
}](w *world, name string) P {
	w.t.Helper()
	object := P(new(T))
	w.Expect(w.Client.Get(w.t.Context(), client.ObjectKey{Namespace: w.Namespace, Name: name}, object)).To(Succeed())

	return object
}

func annotating(key, value string) func(*v1alpha1.Etcd) {
	return func(etcd *v1alpha1.Etcd) { metav1.SetMetaDataAnnotation(&etcd.ObjectMeta, key, value) }
}
