package access

import (
	"regexp"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/shared/pki"
)

func TestATokenHasTheFormThatKubeadmRequires(t *testing.T) {
	g := NewWithT(t)
	token := NewToken()
	g.Expect(token.ID + "." + token.Secret).To(MatchRegexp(`^[a-z0-9]{6}\.[a-z0-9]{16}$`))
	g.Expect(NewToken()).NotTo(Equal(token))

	secret := token.Object(time.Date(2030, 1, 2, 4, 0, 0, 0, time.FixedZone("east", 3600)))
	g.Expect(secret.Name).To(Equal("bootstrap-token-" + token.ID))
	g.Expect(secret.StringData).To(HaveKeyWithValue("expiration", "2030-01-02T03:00:00Z"))
}

func TestTheJoinCommandPinsBothCAsOfARotation(t *testing.T) {
	g := NewWithT(t)
	policy := pki.Policy{Name: "kubernetes", CAValidity: time.Hour}

	keys, err := pki.Keyring{}.Take(pki.Found, policy, time.Now())
	g.Expect(err).NotTo(HaveOccurred())
	keys, err = keys.Take(pki.Introduce, policy, time.Now())
	g.Expect(err).NotTo(HaveOccurred())

	token := Token{ID: "abcdef", Secret: "0123456789abcdef"}

	command, err := joinCommand("https://nodes.test:30001", keys.Bundle(), token)
	g.Expect(err).NotTo(HaveOccurred())

	const pin = ` --discovery-token-ca-cert-hash sha256:([0-9a-f]{64})`

	form := regexp.MustCompile(`^kubeadm join nodes.test:30001 --token abcdef.0123456789abcdef` + pin + pin + `$`)
	match := form.FindStringSubmatch(command)

	g.Expect(match).NotTo(BeNil(), command)
	g.Expect(match[1]).NotTo(Equal(match[2]))
}

func TestOnlyAServicesNameIsInternal(t *testing.T) {
	g := NewWithT(t)

	g.Expect(IsInternal("https://kube-apiserver.hosted-1.svc:6443")).To(BeTrue())
	g.Expect(IsInternal("https://svc.example.test:6443")).To(BeFalse())
	g.Expect(IsInternal("https://192.0.2.1:30001")).To(BeFalse())
}
