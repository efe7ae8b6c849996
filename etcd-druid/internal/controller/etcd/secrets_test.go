package etcd

import (
	"maps"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

func (w *world) changeSecret(name string, change func(map[string][]byte)) []string {
	changed := get[corev1.Secret](w, name)
	change(changed.Data)
	w.Expect(w.Client.Update(w.t.Context(), changed)).To(Succeed())

	return w.edit(func(*v1alpha1.Etcd) {})
}

func TestASecretIsHeldWhileAnyEtcdUsesIt(t *testing.T) {
	spec := func(prefix string) string { return "{replicas: 1, etcd: {clientUrlTls: " + tlsOf(prefix) + "}}" }
	w := newWorld(t, spec("a"), tlsSecrets(t, "a", "b")...)
	finalizers := func(name string) []string { return get[corev1.Secret](w, name).Finalizers }
	w.Expect(finalizers("a-ca")).To(ConsistOf(v1alpha1.Finalizer))
	w.Expect(finalizers("b-ca")).To(BeEmpty())

	w.edit(setting(spec("b")))
	w.Expect(finalizers("a-ca")).To(BeEmpty())

	neighbour := etcdWith(
		"{replicas: 0, etcd: {clientUrlTls: {tlsCASecretRef: {name: b-ca}, serverTLSSecretRef: {name: a-server}}}}")
	neighbour.Name = "neighbour"
	neighbour.Namespace = w.Namespace
	w.Expect(w.Client.Create(t.Context(), neighbour)).To(Succeed())
	w.Expect(w.Client.Delete(t.Context(), w.etcd())).To(Succeed())
	w.settle()
	w.Expect(finalizers("b-ca")).To(ConsistOf(v1alpha1.Finalizer))
	w.Expect(finalizers("b-server")).To(BeEmpty())
}

func TestAnEtcdWaitsForItsSecrets(t *testing.T) {
	w := newWorld(t, "{replicas: 1, etcd: {clientUrlTls: "+tlsOf("a")+"}}")
	w.Expect(w.condition("Stalled")).To(ContainSubstring("Secret a-ca was not found"))
	w.Expect(w.Writes()).To(HaveEach(ContainSubstring(" etcds/db")))

	for _, object := range tlsSecrets(t, "a") {
		object.SetNamespace(w.Namespace)
		w.Expect(w.Client.Create(t.Context(), object)).To(Succeed())
	}

	w.settle()
	w.Expect(w.condition("Ready")).To(HavePrefix("True"))
}

func TestOnlyANewCABundleRestartsMembers(t *testing.T) {
	w := newWorld(t, "{replicas: 1, etcd: {clientUrlTls: "+tlsOf("a")+"}}", tlsSecrets(t, "a")...)
	renewed := get[corev1.Secret](w, "a-client").Data
	w.Expect(w.changeSecret("a-server", func(data map[string][]byte) { maps.Copy(data, renewed) })).To(BeEmpty())

	w.Expect(w.changeSecret("a-ca", func(data map[string][]byte) { delete(data, "ca.crt") })).To(BeEmpty())
	w.Expect(w.condition("Stalled")).To(HavePrefix(
		"True InvalidSecret: spec.etcd.clientUrlTls.tlsCASecretRef: Secret a-ca has no key ca.crt"))

	w.Expect(w.changeSecret("a-ca", func(data map[string][]byte) { data["ca.crt"] = data["bundle.crt"] })).To(ContainElement("DELETE pods/db-0"))
	w.Expect(w.condition("AllMembersUpdated")).To(HavePrefix("True"))
}
