package kind

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const apiServerNodePort = `
apiVersion: v1
kind: Service
metadata: {name: e2e}
spec:
  type: NodePort
  selector: {app: kube-apiserver}
  ports: [{port: 6443, nodePort: %d}]
`

// Team is a namespace in which alice and carol may claim clusters, and bob approve them.
type Team struct{ Namespace string }

// User runs commands with a kubeconfig that acts in the user's name.
type User struct {
	kubeconfig string
	// namespace is the team's namespace. It is empty for a user inside a hosted cluster.
	namespace string
}

// NewTeam creates a team's namespace and role bindings. It also makes alice an approver, so that only the rule
// against approving one's own claim stops her.
func NewTeam(ctx context.Context, api client.Client) Team {
	GinkgoHelper()

	team := Team{Namespace: CreateNamespace(ctx, api)}
	team.grant(ctx, "requester", "alice", "carol")
	team.grant(ctx, "approver", "alice", "bob")

	// A namespace cannot be deleted while it holds a cluster.
	DeferCleanup(func(ctx SpecContext) {
		Kubectl(ctx, team.Namespace, "delete", "clustermanagers", "--all", "--timeout=4m")
	})

	return team
}

// grant binds one of the operator's ClusterRoles to users, in the team's namespace.
func (t Team) grant(ctx context.Context, role string, users ...string) {
	GinkgoHelper()

	args := []string{"create", "rolebinding", role, "--clusterrole=cluster-claim-operator-" + role}
	for _, user := range users {
		args = append(args, "--user="+user)
	}

	Kubectl(ctx, t.Namespace, args...)
}

// User returns a member of the team. Their kubeconfig is the administrator's, with impersonation.
func (t Team) User(name string) User {
	GinkgoHelper()

	config, err := clientcmd.LoadFromFile(kubeconfigPath())
	Expect(err).NotTo(HaveOccurred())

	current := config.Contexts[config.CurrentContext]
	current.Namespace = t.Namespace
	config.AuthInfos[current.AuthInfo].Impersonate = name

	user := User{kubeconfig: filepath.Join(GinkgoT().TempDir(), name), namespace: t.Namespace}
	Expect(clientcmd.WriteToFile(*config, user.kubeconfig)).To(Succeed())

	return user
}

// Try runs a program as the user. The command is split at spaces; the further arguments are passed as they are.
func (u User) Try(ctx context.Context, command string, more ...string) (string, error) {
	return Try(ctx, "env", slices.Concat([]string{"KUBECONFIG=" + u.kubeconfig}, strings.Fields(command), more)...)
}

// Run is like Try, but fails the spec if the program fails.
func (u User) Run(ctx context.Context, command string, more ...string) string {
	GinkgoHelper()

	output, err := u.Try(ctx, command, more...)
	Expect(err).NotTo(HaveOccurred())

	return output
}

// Config returns the user's configuration, for a client in this process.
func (u User) Config() *rest.Config {
	GinkgoHelper()

	config, err := clientcmd.BuildConfigFromFlags("", u.kubeconfig)
	Expect(err).NotTo(HaveOccurred())

	return config
}

// HostedNamespace returns the namespace in which the control plane of a hosted cluster runs.
func (u User) HostedNamespace(ctx context.Context, cluster string) string {
	GinkgoHelper()

	owner := path.Join("ClusterManager.cluster.tmax.io", u.namespace, cluster)
	query := fmt.Sprintf(`jsonpath={.items[?(@.metadata.annotations.quartet\.dev/owner==%q)].metadata.name}`, owner)

	namespace := Run(ctx, "kubectl", "get", "namespaces", "-o", query)
	Expect(namespace).To(HavePrefix("hosted-"))

	return namespace
}

// Connect returns the user inside a hosted cluster that they own. It uses the kubeconfig exactly as
// `cluster-claim-operator kubeconfig` prints it.
func (u User) Connect(ctx context.Context, cluster string) User {
	GinkgoHelper()

	inside := User{kubeconfig: filepath.Join(GinkgoT().TempDir(), cluster)}
	text := u.Run(ctx, "cluster-claim-operator kubeconfig", cluster)
	Expect(os.WriteFile(inside.kubeconfig, []byte(text), 0o600)).To(Succeed())

	return inside
}

// ConnectByNodePort is like Connect, but reaches the hosted API server through one of this spec's node ports.
// That address stays the same when the operator's settings change.
func (u User) ConnectByNodePort(ctx context.Context, cluster string) User {
	GinkgoHelper()

	port, address := NodePort(ctx, 0)
	namespace := u.HostedNamespace(ctx, cluster)
	Run(ctx, "bash", "-c", `kubectl -n "$0" apply -f - <<<"$1"`, namespace, fmt.Sprintf(apiServerNodePort, port))

	text := u.Run(ctx, "cluster-claim-operator kubeconfig", cluster)
	config, err := clientcmd.Load([]byte(text))
	Expect(err).NotTo(HaveOccurred())

	config.Clusters[cluster].Server = "https://" + address

	inside := User{kubeconfig: filepath.Join(GinkgoT().TempDir(), cluster)}
	Expect(clientcmd.WriteToFile(*config, inside.kubeconfig)).To(Succeed())

	Eventually(ctx, func() (string, error) { return inside.Try(ctx, "kubectl get --raw /readyz") }).Should(Equal("ok"))

	return inside
}
