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

// requestCertificate has alice create a CertificateSigningRequest herself, without the operator's command. It returns
// the operator's answer as "Type:message".
func (s sandboxCluster) requestCertificate(ctx context.Context) string {
	GinkgoHelper()

	_, key, err := ed25519.GenerateKey(rand.Reader)
	Expect(err).NotTo(HaveOccurred())

	request, err := x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{}, key)
	Expect(err).NotTo(HaveOccurred())

	requestPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: request})
	encoded := base64.StdEncoding.EncodeToString(requestPEM)
	manifest := writeTempFile(fmt.Sprintf(signingRequest, s.namespace, encoded))
	name := s.alice.Run(ctx, "kubectl create -o name -f", manifest)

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
		sandbox := createSandbox(ctx)
		read := func() error {
			_, err := sandbox.inside.Try(ctx, "kubectl get deployments")
			return err
		}

		By("revoking the owner's access, and granting it again")
		sandbox.adminKubectl(ctx, "annotate clustermanager/sandbox claims.quartet.dev/revoke-access=true")
		sandbox.adminKubectl(ctx, "wait clustermanager/sandbox --for=condition=OwnerAccess=false --timeout=1m")
		Expect(read()).To(MatchError(ContainSubstring("forbidden")))
		Expect(sandbox.requestCertificate(ctx)).To(HavePrefix("Denied:an administrator has revoked"))

		sandbox.adminKubectl(ctx, "annotate clustermanager/sandbox claims.quartet.dev/revoke-access-")
		Expect(sandbox.requestCertificate(ctx)).To(HavePrefix("Approved"))
		Eventually(ctx, read).Should(Succeed())

		By("taking the owner out of the team")
		sandbox.adminKubectl(ctx,
			`patch rolebinding/requester --type=merge -p {"subjects":[{"kind":"User","name":"carol"}]}`)
		Eventually(ctx, sandbox.requestCertificate).
			Should(HavePrefix("Denied:alice may no longer create ClusterClaims"))

		By("refusing to delete the namespace, and the record")
		Expect(kind.Try(ctx, "kubectl", "delete", "namespace", sandbox.namespace)).Error().
			To(MatchError(ContainSubstring("holds the cluster of ClusterManager sandbox")))

		sandbox.carol.Run(ctx, "kubectl delete clustermanager/sandbox --timeout=4m")
		Expect(sandbox.carol.Try(ctx, "kubectl delete clusterclaim/sandbox")).Error().
			To(MatchError(ContainSubstring("only an administrator")))

		By("finding the record after the namespace has gone")
		kind.Run(ctx, "kubectl", "delete", "namespace", sandbox.namespace, "--timeout=3m")
		records := kind.Kubectl(ctx, "cluster-claim-operator",
			"get", "configmaps", "-o", "yaml", "-l", "claims.quartet.dev/record-of="+sandbox.namespace)
		Expect(records).To(And(ContainSubstring("kind: ClusterClaim"), ContainSubstring("by: bob")))
	})

var _ = It("A lost seal key stalls the clusters until it is put back", Serial, func(ctx SpecContext) {
	sandbox := createSandbox(ctx)
	operatorKubectl := func(command string) string {
		return kind.Kubectl(ctx, string(operator), strings.Fields(command)...)
	}

	key := operatorKubectl("get secret/cluster-claim-seal -o go-template={{.data.key|base64decode}}")

	start := operator.Stop(ctx, api)
	operatorKubectl("delete secret/cluster-claim-seal")
	start(ctx)

	Eventually(ctx, sandbox.conditionReason("Stalled")).Should(Equal("SealKeyMissing"))
	Expect(sandbox.alice.Try(ctx, "cluster-claim-operator kubeconfig sandbox")).Error().
		To(MatchError(ContainSubstring("cluster-claim-seal is missing")))
	sandbox.inside.Run(ctx, "kubectl get deployment/web")

	operatorKubectl("create secret generic cluster-claim-seal --from-literal key=" + key)
	sandbox.awaitStatus(ctx, "Ready,v1.34.3,1")
	sandbox.alice.Connect(ctx, "sandbox").Run(ctx, "kubectl get deployment/web")
})
