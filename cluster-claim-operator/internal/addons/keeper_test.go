package addons

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

func TestOnlyARefusedAddOnNeedsAPerson(t *testing.T) {
	g := NewWithT(t)
	timedOut := Failure{Object: ID{Kind: "Role", Name: "a"}, Message: "timeout"}
	refused := Failure{Object: ID{Kind: "DaemonSet", Name: "cni"}, Message: "field is immutable", Refused: true}

	g.Expect(repairOutcome(timedOut.Object, nil)).To(HaveField("Reason", "ApplyingAddOns"))
	g.Expect(repairOutcome(timedOut.Object, []Failure{timedOut}).Blocked()).To(BeFalse())

	result := repairOutcome(timedOut.Object, []Failure{timedOut, refused})
	g.Expect(result.Blocked()).To(BeTrue())
	g.Expect(result.Message).To(ContainSubstring("DaemonSet cni: field is immutable"))
}

func TestNoMessageQuotesASecret(t *testing.T) {
	g := NewWithT(t)
	const login = "{apiVersion: v1, kind: Secret, metadata: {name: login}, data: {password: hunter2}}"
	settings := Settings{
		ManifestsOnly: true,
		Manifests:     []Manifest{{Source: "cloud", IsSecret: true, Key: "a.yaml", Text: login}},
	}

	id := ID{Kind: "Secret", Name: "login"}

	ofSecret := failureOf(id, apierrors.NewBadRequest("hunter2 is no base64"), settings)
	g.Expect(ofSecret.Message).To(HavePrefix("Bad Request (the details"))

	ofNetwork := failureOf(id, errors.New("timeout"), settings)
	g.Expect(ofNetwork.Message).To(Equal("timeout"))

	ofOtherObject := failureOf(ID{Kind: "Role"}, apierrors.NewBadRequest("no verbs"), settings)
	g.Expect(ofOtherObject.Message).To(Equal("no verbs"))

	settings.Manifests[0].Text = "{hunter2: 1, hunter2: 2}"
	g.Expect(Render(settings, nil)).Error().To(MatchError(And(
		HavePrefix("key a.yaml of Secret cloud"),
		Not(ContainSubstring("hunter2")),
	)))
}
