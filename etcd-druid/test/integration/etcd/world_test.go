package etcd_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// world is one Etcd in a namespace of its own, with assertions.
type world struct {
	*WithT
	*testkit.World[*v1alpha1.Etcd, etcd.State, *model]

	t *testing.T
}

// emptyWorld has no Etcd yet. It makes the test parallel.
func emptyWorld(t *testing.T) *world {
	t.Parallel()

	return &world{WithT: NewWithT(t), World: suite.NewWorld(t), t: t}
}

// newWorld has an Etcd with that spec, at rest.
func newWorld(t *testing.T, spec string, objects ...client.Object) *world {
	w := emptyWorld(t)
	w.create(etcdWith(spec), objects...)

	return w
}

// settle runs everything until nothing happens any more.
func (w *world) settle() {
	w.t.Helper()
	w.Expect(w.Settle()).To(Succeed())
}

// round gives everything one turn, and reports whether anything happened.
func (w *world) round() bool {
	w.t.Helper()

	isBusy, err := w.Round()
	w.Expect(err).NotTo(HaveOccurred())

	return isBusy
}

func (w *world) create(db *v1alpha1.Etcd, objects ...client.Object) {
	w.t.Helper()

	w.Expect(w.Create(db, objects...)).To(Succeed())
	w.settle()
}

func (w *world) deleteEtcd() {
	w.t.Helper()

	w.Expect(w.Client.Delete(w.t.Context(), w.etcd())).To(Succeed())
	w.settle()
}

// edit changes the Etcd and settles. It returns the operator's writes to anything but the Etcd.
func (w *world) edit(change func(*v1alpha1.Etcd)) []string {
	w.t.Helper()
	before := len(w.Writes())

	w.Expect(w.Edit(change)).To(Succeed())
	w.settle()

	return slices.DeleteFunc(slices.Clone(w.Writes()[before:]), func(write string) bool {
		return strings.Contains(write, " etcds/")
	})
}

// update stores a changed object and settles. It returns the same writes as edit.
func (w *world) update(object client.Object) []string {
	w.t.Helper()

	w.Expect(w.Client.Update(w.t.Context(), object)).To(Succeed())

	return w.edit(func(*v1alpha1.Etcd) {})
}

// restartOperator replaces the operator, as an upgrade would. It does not settle.
func (w *world) restartOperator(settings config.ControllerConfiguration, defaultImages images.Defaults) {
	w.t.Helper()

	w.Define = defineWith(settings, defaultImages)
	w.Expect(w.Restart()).To(Succeed())
}

func (w *world) wipeVolumeOf(pod string) {
	w.Model.Wipe(w.Model.VolumeOf(pod))
}

func (w *world) etcd() *v1alpha1.Etcd {
	w.t.Helper()

	db, err := w.Resource()
	w.Expect(err).NotTo(HaveOccurred())

	return db
}

// condition returns "Status Reason: message".
func (w *world) condition(conditionType string) string {
	w.t.Helper()

	return testkit.Condition(w.etcd(), conditionType)
}

// get reads an object that must exist.
func get[Object client.Object](w *world, name string, into Object) Object {
	w.t.Helper()

	key := client.ObjectKey{Namespace: w.Namespace, Name: name}
	w.Expect(w.Client.Get(w.t.Context(), key, into)).To(Succeed())

	return into
}

func (w *world) pod(name string) *corev1.Pod       { return get(w, name, &corev1.Pod{}) }
func (w *world) secret(name string) *corev1.Secret { return get(w, name, &corev1.Secret{}) }
func (w *world) statefulSet() *appsv1.StatefulSet  { return get(w, "db", &appsv1.StatefulSet{}) }
func (w *world) records() *corev1.ConfigMap        { return get(w, "db-etcd-records", &corev1.ConfigMap{}) }

func (w *world) pods() []corev1.Pod {
	w.t.Helper()

	var list corev1.PodList
	w.Expect(w.Client.List(w.t.Context(), &list, client.InNamespace(w.Namespace))).To(Succeed())

	return list.Items
}

type podImages struct {
	Etcd, Agent string
}

// images returns those that the first member runs.
func (w *world) images() podImages {
	spec := w.pod("db-0").Spec

	return podImages{Etcd: spec.Containers[0].Image, Agent: spec.InitContainers[0].Image}
}

func (w *world) etcdConfigFile() string {
	return get(w, "db-config", &corev1.ConfigMap{}).Data[member.EtcdConfigFile]
}

// restarts returns the writes that deleted a pod.
func restarts(writes []string) []string {
	return slices.DeleteFunc(slices.Clone(writes), func(write string) bool {
		return !strings.HasPrefix(write, "DELETE pods/")
	})
}

// haveOnlyPeerURLsWith matches etcd's member list.
func haveOnlyPeerURLsWith(prefix string) OmegaMatcher {
	return HaveEach(HaveField("PeerURLs", ConsistOf(HavePrefix(prefix))))
}

// beOnlyWritesToTheEtcd matches a list of writes.
func beOnlyWritesToTheEtcd() OmegaMatcher {
	return HaveEach(ContainSubstring(" etcds/db"))
}
