package webhooks

import (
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
	s := newSite(t)
	for _, address := range []string{s.Address, testenv.FreeAddress(t), testenv.FreeAddress(t)} {
		s.start(address)
	}

	keys := s.agree()
	s.Expect(keys.Rotating()).To(BeFalse())
	s.Expect(s.submit("bad")).To(MatchError(ContainSubstring("that name is bad")))
	s.Expect(s.secret().OwnerReferences).To(ConsistOf(HaveField("UID", s.configurations()[0].GetUID())))

	versions := func() []string {
		all := s.configurations()
		return []string{s.secret().ResourceVersion, all[0].GetResourceVersion(), all[1].GetResourceVersion()}
	}

	before := versions()
	ready, _ := s.start(testenv.FreeAddress(t))
	s.Eventually(ready).Should(BeTrue())
	s.Consistently(versions, 300*time.Millisecond).Should(Equal(before))
}

func TestAReplicaIsReadyOnlyOnceItIsTrusted(t *testing.T) {
	s := newSite(t)
	late := s.configurations()[1]
	s.Expect(admin.Delete(t.Context(), late)).To(Succeed())
	ready, _ := s.start(s.Address)
	s.Consistently(ready, 500*time.Millisecond).Should(BeFalse())

	late.SetResourceVersion("")
	s.Expect(admin.Create(t.Context(), late)).To(Succeed())
	s.Eventually(ready).Should(BeTrue())
	s.Expect(s.handshake(s.Address, s.configurations().endpoints()[1].CABundle)).NotTo(BeNil())
}

func TestAResetBundleIsWrittenAgain(t *testing.T) {
	s := newSite(t)
	s.start(s.Address)
	keys := s.agree()

	for _, configuration := range s.configurations() {
		configurations{configuration}.endpoints()[0].CABundle = nil
		s.Expect(admin.Update(t.Context(), configuration)).To(Succeed())
	}

	s.Expect(s.agree()).To(Equal(keys))
}

func TestTheCertificateFollowsTheConfiguration(t *testing.T) {
	s := newSite(t)
	s.start(s.Address)
	before := s.agree()
	configuration := s.configurations()[0]
	endpoint := configurations{configuration}.endpoints()[0]
	endpoint.Service = nil
	endpoint.URL = new("https://" + s.Address + "/validating")
	s.Expect(admin.Update(t.Context(), configuration)).To(Succeed())
	s.Eventually(s.handshake).WithArguments(s.Address, before.Bundle()).Should(HaveField("IPAddresses", HaveLen(1)))
	s.Eventually(s.submit).WithArguments("bad").Should(MatchError(ContainSubstring("that name is bad")))
}

func TestKeysThatAreLostWhileNoReplicaRunsAreReplaced(t *testing.T) {
	s := newSite(t)
	_, stop := s.start(s.Address)
	lost := s.agree()
	stop()
	s.Expect(s.submit("good")).To(MatchError(ContainSubstring("failed calling webhook")))
	s.Expect(admin.Delete(t.Context(), s.secret())).To(Succeed())
	s.start(s.Address)
	s.Expect(string(s.agree().Bundle())).NotTo(ContainSubstring(string(lost.Bundle())))
}

func TestTheChartGrantsRightsToTheReleasesOwnObjectsOnly(t *testing.T) {
	s := newSite(t)
	other := newSite(t)
	operator, err := client.New(s.Account, client.Options{})
	s.Expect(err).NotTo(HaveOccurred())
	ctx := t.Context()
	forbidden := MatchError(apierrors.IsForbidden, "IsForbidden")
	s.Expect(operator.Get(ctx, client.ObjectKey{Name: other.Configuration}, &validating{})).To(forbidden)
	s.Expect(operator.List(ctx, &corev1.SecretList{}, client.InNamespace(s.Namespace))).To(forbidden)
	s.Expect(operator.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "another"}})).
		To(forbidden)
}

func TestABadAddressIsRefused(t *testing.T) {
	for _, address := range []string{"", "0", "9443", ":0", ":https", ":70000"} {
		_, _, err := splitAddress(address)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring("such as :9443")), address)
	}
}

// watchForGaps calls the webhooks without pause, through the API server and at each replica directly.
func (s *site) watchForGaps() (stop func()) {
	ctx, cancel := context.WithCancel(s.t.Context())
	gap := make(chan error, 1)
	go func() {
		var err error
		for first := true; err == nil && (first || ctx.Err() == nil); first = false {
			err = s.callEverywhere()
		}

		gap <- err
	}()

	return func() {
		cancel()
		s.Expect(<-gap).To(Succeed())
	}
}

func (s *site) callEverywhere() error {
	bundle := func() []byte {
		var configuration validating
		if admin.Get(context.Background(), client.ObjectKey{Name: s.Configuration}, &configuration) != nil {
			return nil
		}

		return configuration.Webhooks[0].ClientConfig.CABundle
	}

	for _, replica := range s.replicas {
		// A bundle that has been replaced meanwhile says nothing.
		trusted := bundle()
		if _, err := s.handshake(replica, trusted); err != nil && string(trusted) == string(bundle()) {
			return err
		}
	}

	return s.submit("good")
}
