package webhooks

import (
	"bytes"
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testenv"
)

func TestReplicasThatStartTogetherAgreeAndThenWriteNothing(t *testing.T) {
	release := installRelease(t)
	for _, address := range []string{release.Address, testenv.FreeAddress(t), testenv.FreeAddress(t)} {
		release.startReplica(address)
	}

	keys := release.awaitAgreement()
	release.Expect(keys.Rotating()).To(BeFalse())
	release.Expect(release.submit("bad")).To(MatchError(ContainSubstring("that name is bad")))
	release.Expect(release.secret().OwnerReferences).
		To(ConsistOf(HaveField("UID", release.configurations()[0].GetUID())))

	versions := func() []string {
		all := release.configurations()
		return []string{release.secret().ResourceVersion, all[0].GetResourceVersion(), all[1].GetResourceVersion()}
	}

	before := versions()
	ready, _ := release.startReplica(testenv.FreeAddress(t))
	release.Eventually(ready).Should(BeTrue())
	release.Consistently(versions, 300*time.Millisecond).Should(Equal(before))
}

func TestAReplicaIsReadyOnlyOnceItIsTrusted(t *testing.T) {
	release := installRelease(t)
	late := release.configurations()[1]
	release.Expect(admin.Delete(t.Context(), late)).To(Succeed())

	ready, _ := release.startReplica(release.Address)
	release.Consistently(ready, 500*time.Millisecond).Should(BeFalse())

	late.SetResourceVersion("")
	release.Expect(admin.Create(t.Context(), late)).To(Succeed())
	release.Eventually(ready).Should(BeTrue())
	release.Expect(release.handshake(release.Address, release.configurations().endpoints()[1].CABundle)).NotTo(BeNil())
}

func TestAResetBundleIsWrittenAgain(t *testing.T) {
	release := installRelease(t)
	release.startReplica(release.Address)
	keys := release.awaitAgreement()

	for _, configuration := range release.configurations() {
		configurations{configuration}.endpoints()[0].CABundle = nil
		release.Expect(admin.Update(t.Context(), configuration)).To(Succeed())
	}

	release.Expect(release.awaitAgreement()).To(Equal(keys))
}

func TestTheCertificateFollowsTheConfiguration(t *testing.T) {
	release := installRelease(t)
	release.startReplica(release.Address)
	before := release.awaitAgreement()

	configuration := release.configurations()[0]
	endpoint := configurations{configuration}.endpoints()[0]
	endpoint.Service = nil
	endpoint.URL = new("https://" + release.Address + "/validating")
	release.Expect(admin.Update(t.Context(), configuration)).To(Succeed())

	release.Eventually(release.handshake).WithArguments(release.Address, before.Bundle()).
		Should(HaveField("IPAddresses", HaveLen(1)))
	release.Eventually(release.submit).WithArguments("bad").Should(MatchError(ContainSubstring("that name is bad")))
}

func TestKeysThatAreLostWhileNoReplicaRunsAreReplaced(t *testing.T) {
	release := installRelease(t)
	_, stop := release.startReplica(release.Address)
	lost := release.awaitAgreement()

	stop()
	release.Expect(release.submit("good")).To(MatchError(ContainSubstring("failed calling webhook")))

	release.Expect(admin.Delete(t.Context(), release.secret())).To(Succeed())
	release.startReplica(release.Address)
	release.Expect(string(release.awaitAgreement().Bundle())).NotTo(ContainSubstring(string(lost.Bundle())))
}

func TestTheChartGrantsRightsToTheReleasesOwnObjectsOnly(t *testing.T) {
	release := installRelease(t)
	other := installRelease(t)
	operator, err := client.New(release.Account, client.Options{})
	release.Expect(err).NotTo(HaveOccurred())

	ctx := t.Context()
	forbidden := MatchError(apierrors.IsForbidden, "IsForbidden")
	release.Expect(operator.Get(ctx, client.ObjectKey{Name: other.Configuration}, &validating{})).To(forbidden)
	release.Expect(operator.List(ctx, &corev1.SecretList{}, client.InNamespace(release.Namespace))).To(forbidden)

	another := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: release.Namespace, Name: "another"}}
	release.Expect(operator.Create(ctx, another)).To(forbidden)
}

func TestABadAddressIsRefused(t *testing.T) {
	for _, address := range []string{"", "0", "9443", ":0", ":https", ":70000"} {
		_, _, err := splitAddress(address)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring("such as :9443")), address)
	}
}

// watchForGaps calls the webhooks without pause, through the API server and at each replica directly. The returned
// function stops that, and fails the test if a call has failed.
func (r *testRelease) watchForGaps() (stop func()) {
	ctx, cancel := context.WithCancel(r.t.Context())
	gap := make(chan error, 1)

	go func() { gap <- r.callUntilDone(ctx) }()

	return func() {
		cancel()
		r.Expect(<-gap).To(Succeed())
	}
}

// callUntilDone calls the webhooks at least once, and goes on until a call fails or ctx ends.
func (r *testRelease) callUntilDone(ctx context.Context) error {
	for {
		if err := r.callEverywhere(); err != nil {
			return err
		}

		if ctx.Err() != nil {
			return nil
		}
	}
}

func (r *testRelease) callEverywhere() error {
	bundle := func() []byte {
		var configuration validating

		err := admin.Get(context.Background(), client.ObjectKey{Name: r.Configuration}, &configuration)
		if err != nil {
			return nil
		}

		return configuration.Webhooks[0].ClientConfig.CABundle
	}

	for _, replica := range r.replicas {
		trusted := bundle()

		// A failure counts only if the bundle was not replaced during the call.
		_, err := r.handshake(replica, trusted)
		if err != nil && bytes.Equal(trusted, bundle()) {
			return err
		}
	}

	return r.submit("good")
}
