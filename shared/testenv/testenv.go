// Package testenv runs integration tests against a real kube-apiserver on loopback, installs a chart's RBAC and
// webhooks in it, and finds the programs and reference files that tests need. Only tests may import it.
package testenv

import (
	"cmp"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// patience bounds every wait. It is long because a machine that runs tests is often compiling too.
const patience = 2 * time.Minute

// Options say what an Env starts with.
type Options struct {
	// CRDs are files, or directories of files, to install.
	CRDs []string
	// APIServer names another program than "kube-apiserver", for a test of another release of Kubernetes.
	APIServer string
}

// Env is a kube-apiserver and its etcd. It has no controllers and no kubelet: pods do not run, and
// nothing collects garbage.
type Env struct {
	// Config acts as an administrator.
	Config *rest.Config

	admin        client.Client
	controlPlane *envtest.Environment
}

// Start starts an Env, usually from TestMain. The caller must Stop it.
func Start(options Options) (*Env, error) {
	apiServerPath, err := FindProgram(cmp.Or(options.APIServer, "kube-apiserver"))
	if err != nil {
		return nil, err
	}

	etcdPath, err := FindProgram("etcd-3.6")
	if err != nil {
		return nil, err
	}

	apiServer := &envtest.APIServer{Path: apiServerPath}

	// OpenShift turns this on. It demands extra rights for setting owner references.
	apiServer.Configure().Append("enable-admission-plugins", "OwnerReferencesPermissionEnforcement")

	// The default range has room for 254 Services.
	apiServer.Configure().Set("service-cluster-ip-range", "10.0.0.0/16")

	// Fair queueing only slows a test down.
	apiServer.Configure().Set("enable-priority-and-fairness", "false")

	controlPlane := &envtest.Environment{
		ControlPlane:             envtest.ControlPlane{APIServer: apiServer, Etcd: &envtest.Etcd{Path: etcdPath}},
		CRDDirectoryPaths:        options.CRDs,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: patience},
		ErrorIfCRDPathMissing:    true,
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: patience,
		ControlPlaneStopTimeout:  patience,
	}

	env := &Env{controlPlane: controlPlane}

	env.Config, err = controlPlane.Start()
	if err != nil {
		_ = env.Stop()
		return nil, fmt.Errorf("starting the control plane: %w", err)
	}

	env.admin, err = client.New(env.Config, client.Options{})
	if err != nil {
		_ = env.Stop()
		return nil, fmt.Errorf("connecting to the control plane: %w", err)
	}

	return env, nil
}

// Stop ends the servers and removes their data.
func (e *Env) Stop() error { return e.controlPlane.Stop() }

// Namespace creates a namespace that no other test uses.
func (e *Env) Namespace(t testing.TB) string {
	t.Helper()

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	if err := e.admin.Create(t.Context(), namespace); err != nil {
		t.Fatalf("creating a namespace: %v", err)
	}

	return namespace.Name
}

// Kubeconfig writes config to a file that lasts as long as the test, and returns its path.
func Kubeconfig(t testing.TB, config *rest.Config) string {
	t.Helper()

	path := filepath.Join(t.TempDir(), "kubeconfig")
	if err := WriteKubeconfig(config, path); err != nil {
		t.Fatalf("writing a kubeconfig: %v", err)
	}

	return path
}

// WriteKubeconfig saves the address and credentials of an Env's config for other programs.
func WriteKubeconfig(config *rest.Config, path string) error {
	const name = "testenv"
	file := clientcmdapi.NewConfig()
	file.Clusters[name] = &clientcmdapi.Cluster{Server: config.Host, CertificateAuthorityData: config.CAData}
	file.AuthInfos[name] = &clientcmdapi.AuthInfo{
		ClientCertificateData: config.CertData,
		ClientKeyData:         config.KeyData,
		Token:                 config.BearerToken,
		Impersonate:           config.Impersonate.UserName,
	}

	file.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	file.CurrentContext = name

	return clientcmd.WriteToFile(*file, path)
}

// InstallAnyShape installs a CRD that takes any content, for another project's kind whose real one is not at hand.
func (e *Env) InstallAnyShape(kind schema.GroupVersionKind, plural string, scope apiextensionsv1.ResourceScope) error {
	_, err := envtest.InstallCRDs(e.Config, envtest.CRDInstallOptions{
		MaxTime: patience,
		CRDs: []*apiextensionsv1.CustomResourceDefinition{{
			ObjectMeta: metav1.ObjectMeta{
				Name:        plural + "." + kind.Group,
				Annotations: map[string]string{apiextensionsv1.KubeAPIApprovedAnnotation: "unapproved, for a test"},
			},
			Spec: apiextensionsv1.CustomResourceDefinitionSpec{
				Group: kind.Group,
				Scope: scope,
				Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: plural},
				Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
					Name:    kind.Version,
					Served:  true,
					Storage: true,
					Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{
						Type:                   "object",
						XPreserveUnknownFields: new(true),
					}},
					Subresources: &apiextensionsv1.CustomResourceSubresources{
						Status: &apiextensionsv1.CustomResourceSubresourceStatus{},
					},
				}},
			},
		}},
	})

	return err
}

// StartFor starts an Env that lasts as long as the test.
func StartFor(t testing.TB, options Options) *Env {
	t.Helper()

	env, err := Start(options)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() {
		if err := env.Stop(); err != nil {
			t.Error(err)
		}
	})

	return env
}
