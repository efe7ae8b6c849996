package claims_test

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

const signingRequest = `
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata:
  generateName: by-hand-
  labels: {app.kubernetes.io/managed-by: cluster-claim-operator}
  annotations: {claims.quartet.dev/cluster: %s/sandbox}
spec:
  signerName: claims.quartet.dev/owner
  usages: [client auth]
  request: %s
`

// askByHand has alice write a signing request without the command, and returns the operator's answer.
func (s story) askByHand(ctx context.Context) string {
	GinkgoHelper()

	_, key, err := ed25519.GenerateKey(rand.Reader)
	Expect(err).NotTo(HaveOccurred())

	request, err := x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{}, key)
	Expect(err).NotTo(HaveOccurred())

	encoded := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: request}))
	name := s.alice.Run(ctx, "kubectl create -o name -f", fileWith(fmt.Sprintf(signingRequest, s.namespace, encoded)))

	var answer string
	Eventually(ctx, func() string {
		answer = s.alice.Run(ctx,
			"kubectl get -o jsonpath={.status.conditions[0].type}:{.status.conditions[0].message}", name)
		return answer
	}).ShouldNot(Equal(":"))

	return answer
}

var _ = It(
	"A team's cluster and its record outlast the owner's access and the team's namespace", func(ctx SpecContext) {
		s := begin(ctx)
		read := func() error {
			_, err := s.inside.Try(ctx, "kubectl get deployments")
			return err
		}

		By("revoking the owner's access, and granting it again")
		s.admin(ctx, "annotate clustermanager/sandbox claims.quartet.dev/revoke-access=true")
		s.admin(ctx, "wait clustermanager/sandbox --for=condition=OwnerAccess=false --timeout=1m")
		Expect(read()).To(MatchError(ContainSubstring("forbidden")))
		Expect(s.askByHand(ctx)).To(HavePrefix("Denied:an administrator has revoked"))

		s.admin(ctx, "annotate clustermanager/sandbox claims.quartet.dev/revoke-access-")
		Expect(s.askByHand(ctx)).To(HavePrefix("Approved"))
		Eventually(ctx, read).Should(Succeed())

		By("taking the owner out of the team")
		s.admin(ctx, `patch rolebinding/requester --type=merge -p {"subjects":[{"kind":"User","name":"carol"}]}`)
		Eventually(ctx, s.askByHand).Should(HavePrefix("Denied:alice may no longer create ClusterClaims"))

		By("refusing to delete the namespace, and the record")
		Expect(kind.Try(ctx, "kubectl", "delete", "namespace", s.namespace)).Error().
			To(MatchError(ContainSubstring("holds the cluster of ClusterManager sandbox")))

		s.carol.Run(ctx, "kubectl delete clustermanager/sandbox --timeout=4m")
		Expect(s.carol.Try(ctx, "kubectl delete clusterclaim/sandbox")).Error().
			To(MatchError(ContainSubstring("only an administrator")))

		By("finding the record after the namespace has gone")
		kind.Run(ctx, "kubectl", "delete", "namespace", s.namespace, "--timeout=3m")
		records := kind.Run(ctx, "kubectl",
			strings.Fields("-n cluster-claim-operator get configmaps -o yaml -l claims.quartet.dev/record-of="+s.namespace)...)
		Expect(records).To(And(ContainSubstring("kind: ClusterClaim"), ContainSubstring("by: bob")))
	})

var _ = It("A lost seal key stalls the clusters until it is put back", Serial, func(ctx SpecContext) {
	s := begin(ctx)
	inOperator := func(command string) string {
		return kind.Run(ctx, "kubectl", append([]string{"-n", string(operator)}, strings.Fields(command)...)...)
	}

	key := inOperator("get secret/cluster-claim-seal -o go-template={{.data.key|base64decode}}")
	start := operator.Stop(ctx, api)
	inOperator("delete secret/cluster-claim-seal")
	start(ctx)

	Eventually(ctx, s.reason("Stalled")).Should(Equal("SealKeyMissing"))
	Expect(s.alice.Try(ctx, "cluster-claim-operator kubeconfig sandbox")).Error().
		To(MatchError(ContainSubstring("cluster-claim-seal is missing")))
	s.inside.Run(ctx, "kubectl get deployment/web")

	inOperator("create secret generic cluster-claim-seal --from-literal key=" + key)
	s.becomes(ctx, "Ready,v1.34.3,1")
	s.alice.Kubeconfig(ctx, "sandbox").Run(ctx, "kubectl get deployment/web")
})
