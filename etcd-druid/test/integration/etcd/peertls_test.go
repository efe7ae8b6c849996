package etcd_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func TestPeerTLSCannotBeTakenFromSeveralMembers(t *testing.T) {
	w := newWorld(t, "{replicas: 2, certificates: {peer: true}}", tlsSecrets(t, "a")...)

	// Peer TLS is also the default.
	writes := w.edit(func(db *v1alpha1.Etcd) { db.Spec.Certificates = nil })

	w.Expect(restarts(writes)).To(BeEmpty())
	w.Expect(*w.etcd().Status.PeerURLTLSEnabled).To(BeTrue())

	// A plain peer URL would turn that default off.
	writes = w.edit(setting("{etcd: {additionalAdvertisePeerURLs: [{memberName: db-0, urls: ['http://a:1']}]}}"))

	w.Expect(writes).To(BeEmpty())
	w.Expect(w.condition("Stalled")).To(ContainSubstring("cannot be turned off while there are several"))
}

func TestTheSpecsOwnPeerCACannotBeDroppedFromSeveralMembers(t *testing.T) {
	w := newWorld(t, "{replicas: 2, etcd: {peerUrlTls: "+tlsOf("a")+"}}", tlsSecrets(t, "a")...)

	writes := w.edit(setting("{etcd: {peerUrlTls: null}}"))

	w.Expect(writes).To(BeEmpty())
	w.Expect(w.condition("Stalled")).To(ContainSubstring("the issuer cannot change"))
}

// mountedSecret returns the Secret behind one of a pod's volumes, as it is now.
func (w *world) mountedSecret(pod *corev1.Pod, volumeName string) *corev1.Secret {
	w.t.Helper()

	for _, volume := range pod.Spec.Volumes {
		if volume.Name == volumeName {
			return w.secret(volume.Secret.SecretName)
		}
	}

	w.t.Fatalf("pod %s has no volume %s", pod.Name, volumeName)

	return nil
}

// peerCredentials puts the CA bundle and the key pair that a pod mounts for its peers into one Secret.
func (w *world) peerCredentials(pod *corev1.Pod) *corev1.Secret {
	credentials := w.mountedSecret(pod, "etcd-peer-server-tls")
	credentials.Data["ca.crt"] = w.mountedSecret(pod, "etcd-peer-ca").Data["ca.crt"]

	return credentials
}

func (w *world) isInMemberList(podName string) bool {
	return slices.ContainsFunc(w.Model.Members(), func(peer member.Peer) bool {
		return strings.Contains(peer.PeerURLs[0], "//"+podName+".")
	})
}

// expectMembersToTrustEachOther judges each pod by the credentials that it started with. It adds new pods to the map.
func (w *world) expectMembersToTrustEachOther(startedWith map[types.UID]*corev1.Secret) {
	w.t.Helper()

	var members []*corev1.Secret

	for _, pod := range w.pods() {
		if startedWith[pod.UID] == nil {
			startedWith[pod.UID] = w.peerCredentials(&pod)
		}

		if w.isInMemberList(pod.Name) {
			members = append(members, startedWith[pod.UID])
		}
	}

	for _, holder := range members {
		for _, presenter := range members {
			w.Expect(verify(holder, presenter, anyName)).To(Succeed())
		}
	}
}

func TestMembersTrustEachOtherOnTheWayToTheSpecsOwnCertificates(t *testing.T) {
	const quietRoundsAtRest = 3

	specs := map[string]string{
		"three stay three":  "{replicas: 3}",
		"one becomes three": "{replicas: 1}",
	}

	for name, spec := range specs {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, spec, tlsSecrets(t, "a")...)

			w.Expect(w.Edit(setting("{replicas: 3, etcd: {peerUrlTls: " + tlsOf("a") + "}}"))).To(Succeed())

			startedWith := map[types.UID]*corev1.Secret{}

			for quietRounds := 0; quietRounds < quietRoundsAtRest; {
				w.expectMembersToTrustEachOther(startedWith)

				quietRounds++

				if isBusy := w.round(); isBusy {
					quietRounds = 0
				}
			}

			trusted := w.peerCredentials(w.pod("db-0")).Data["ca.crt"]
			w.Expect(trusted).To(Equal(w.secret("a-ca").Data["ca.crt"]))
			w.Expect(w.Model.Members()).To(HaveLen(3))
			w.Expect(w.condition("Reconciling")).To(HavePrefix("False"))
		})
	}
}
