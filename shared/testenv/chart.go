package testenv

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// RenderChart returns the objects that `helm template` prints for the chart and the extra arguments.
func RenderChart(ctx context.Context, chartDir string, helmArgs ...string) ([]*unstructured.Unstructured, error) {
	helm, err := FindProgram("helm")
	if err != nil {
		return nil, err
	}

	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, helm, append([]string{"template", chartDir}, helmArgs...)...)
	cmd.Stderr = &stderr
	manifests, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("helm template: %w: %s", err, &stderr)
	}

	var objects []*unstructured.Unstructured
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifests))
	for {
		object := &unstructured.Unstructured{}
		err := decoder.Decode(object)
		switch {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, fmt.Errorf("reading the output of helm template: %w", err)
		case object.Object != nil:
			objects = append(objects, object)
		}
	}
}

// InstallChartRBAC installs the chart's service account, roles and bindings as a release in a new
// namespace. The config that it returns acts as that account, so a test fails for a missing right.
func (e *Env) InstallChartRBAC(chartDir string, helmArgs ...string) (*rest.Config, error) {
	release, err := e.InstallRelease(chartDir, helmArgs...)
	if err != nil {
		return nil, err
	}

	return release.Account, nil
}

// InstallRelease is InstallChartRBAC for a test that needs the namespace too. Of several accounts, the release's
// is that of its first Deployment.
func (e *Env) InstallRelease(chartDir string, helmArgs ...string) (*Release, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()

	return e.installRBAC(ctx, chartDir, helmArgs)
}

func (e *Env) installRBAC(ctx context.Context, chartDir string, helmArgs []string) (*Release, error) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "operator-"}}
	if err := e.admin.Create(ctx, namespace); err != nil {
		return nil, fmt.Errorf("creating the release's namespace: %w", err)
	}

	release := []string{"--name-template", namespace.Name, "--namespace", namespace.Name}
	objects, err := RenderChart(ctx, chartDir, slices.Concat(release, helmArgs)...)
	if err != nil {
		return nil, err
	}

	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace.Name}}
	var roles []*unstructured.Unstructured
	var firstAccount string
	for _, object := range objects {
		switch object.GetKind() {
		case "Deployment":
			name, _, _ := unstructured.NestedString(object.Object, "spec", "template", "spec", "serviceAccountName")
			account.Name = cmp.Or(account.Name, name)
			continue
		case "Role", "ClusterRole":
			roles = append(roles, object)
		case "ServiceAccount":
			firstAccount = cmp.Or(firstAccount, object.GetName())
		case "RoleBinding", "ClusterRoleBinding":
		default:
			continue
		}

		if err := e.admin.Create(ctx, object); err != nil {
			return nil, fmt.Errorf("creating %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}

	account.Name = cmp.Or(account.Name, firstAccount)
	config, err := e.actAs(ctx, account)
	if err != nil {
		return nil, err
	}

	for _, role := range roles {
		// The operator's own roles are named after the release's namespace, or after its account.
		if !strings.HasPrefix(role.GetName(), namespace.Name+":") && role.GetName() != account.Name {
			continue
		}

		if err := awaitRole(ctx, config, role); err != nil {
			return nil, fmt.Errorf("waiting for %s %s to take effect: %w", role.GetKind(), role.GetName(), err)
		}
	}

	return &Release{Namespace: namespace.Name, Account: config, objects: objects}, nil
}

func (e *Env) actAs(ctx context.Context, account *corev1.ServiceAccount) (*rest.Config, error) {
	token := &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * time.Hour / time.Second))},
	}
	if err := e.admin.SubResource("token").Create(ctx, account, token); err != nil {
		return nil, fmt.Errorf("requesting a token for the chart's service account: %w", err)
	}

	config := rest.AnonymousClientConfig(e.Config)
	config.BearerToken = token.Status.Token

	return config, nil
}

// awaitRole returns once the role's first rule holds. The API server authorises from a cache.
func awaitRole(ctx context.Context, config *rest.Config, object *unstructured.Unstructured) error {
	var role rbacv1.Role
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &role); err != nil {
		return err
	}

	if len(role.Rules) == 0 || len(role.Rules[0].Resources) == 0 {
		return nil
	}

	rule := role.Rules[0]
	right := authorizationv1.ResourceAttributes{
		Namespace: role.Namespace,
		Group:     rule.APIGroups[0],
		Verb:      rule.Verbs[0],
	}

	right.Resource, right.Subresource, _ = strings.Cut(rule.Resources[0], "/")
	if len(rule.ResourceNames) > 0 {
		right.Name = rule.ResourceNames[0]
	}

	account, err := client.New(config, client.Options{})
	if err != nil {
		return err
	}

	return wait.PollUntilContextCancel(ctx, 20*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		review := &authorizationv1.SelfSubjectAccessReview{
			Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &right},
		}
		err := account.Create(ctx, review)

		return review.Status.Allowed, err
	})
}
