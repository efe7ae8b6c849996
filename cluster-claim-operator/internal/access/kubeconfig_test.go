package access

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
)

func TestAKubeconfigSecretCannotRunAPluginOrReadAFile(t *testing.T) {
	const text = `
current-context: a
contexts: [{name: a, context: {cluster: a, user: a}}]
clusters: [{name: a, cluster: {server: "https://a.test", certificate-authority-data: YQ==}}]
users: [{name: a, user: {tokenFile: /token, exec: {command: sh}}}]
`

	NewWithT(t).Expect(FromKubeconfig([]byte(text))).To(Equal(&rest.Config{
		Host:            "https://a.test",
		TLSClientConfig: rest.TLSClientConfig{CAData: []byte("a")},
	}))
}
