package testkit_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/example/api"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// operator runs a Website as a StatefulSet whose servers are listed in a balancer, and deletes the
// volumes of servers that are scaled away. It is correct, unless bug names one of the kit's
// searches. It then has a bug that this search must find.
type operator struct {
	bug      testkit.Search
	balancer *balancer
	outside  testkit.Outside
}

type state struct {
	*api.Website
	token  string
	claims []corev1.PersistentVolumeClaim
	pods   []corev1.Pod
	sites  []api.Website
}

const operatorName = "planted"

func (o operator) definition() component.Definition[*api.Website, state] {
	type (
		action = component.Action[state]
		part   = component.Component[state]
	)

	return component.Definition[*api.Website, state]{
		Operator:   operatorName,
		Finalizer:  "example.quartet.dev/planted",
		New:        func() *api.Website { return &api.Website{} },
		Observe:    observe,
		Status:     o.status,
		References: []client.Object{&corev1.Secret{}},
		Watches: []component.Watch{
			{Object: &corev1.Pod{}, Resource: siteOf},
			{Object: &corev1.PersistentVolumeClaim{}, Resource: siteOf},
		},
		Registry: component.Registry[state]{
			action{Name: "volumes", Run: o.deleteSurplusVolumes},
			action{Name: "token", Run: o.checkToken},
			action{Name: "size", Run: o.checkSize},
			action{Name: "balancer", Needs: []string{"token", "size"}, Run: o.list, Teardown: o.unlistAll},
			part{
				Name:   "servers",
				HeldBy: "balancer",
				Owns:   []component.Kind{{Object: &appsv1.StatefulSet{}}},
				Render: renderServers,
			},
			part{Name: "service", Owns: []component.Kind{{Object: &corev1.Service{}}}, Render: o.renderService},
			action{Name: "health", Run: o.awaitServers},
			action{Name: "notice", Run: o.createNoticeOnce},
		},
	}
}

func siteOf(object client.Object) client.ObjectKey {
	return client.ObjectKey{Namespace: object.GetNamespace(), Name: "site"}
}

func observe(ctx context.Context, view *component.View, site *api.Website) (state, error) {
	var secret corev1.Secret
	var claims corev1.PersistentVolumeClaimList
	var pods corev1.PodList
	var sites api.WebsiteList

	// All four reads are made, whether or not one fails.
	err := errors.Join(
		view.List(ctx, &sites, client.InNamespace(site.Namespace)),
		view.List(ctx, &pods, client.InNamespace(site.Namespace)),
		view.Reference(ctx, client.ObjectKey{Namespace: site.Namespace, Name: "balancer"}, &secret),
		view.List(ctx, &claims, client.InNamespace(site.Namespace)))

	return state{
		Website: site,
		token:   string(secret.Data["token"]),
		claims:  claims.Items,
		pods:    pods.Items,
		sites:   sites.Items,
	}, err
}

func (o operator) checkToken(_ context.Context, _ *component.Pass, observed state) (outcome.Outcome, error) {
	_, err := strconv.ParseUint(observed.token, 10, 64)
	switch {
	case err != nil && o.bug == testkit.Secrets:
		// The bug: the parser's error quotes its input.
		return outcome.Blocked("BadToken", "the token is not a number: %v", err), nil
	case err != nil:
		return outcome.Blocked("BadToken", "the token is not a number"), nil
	}

	return outcome.Done(), nil
}

func (o operator) checkSize(_ context.Context, _ *component.Pass, observed state) (outcome.Outcome, error) {
	const mostServers = 100

	servers := observed.Spec.Replicas
	if o.bug == testkit.BadNeighbour {
		// The bug: a limit that is each site's own is applied to all of them together.
		for _, site := range observed.sites {
			servers = max(servers, site.Spec.Replicas)
		}
	}

	if servers > mostServers {
		return outcome.Blocked("TooLarge", "spec.replicas: at most %d", mostServers), nil
	}

	return outcome.Done(), nil
}

func (o operator) awaitServers(_ context.Context, _ *component.Pass, observed state) (outcome.Outcome, error) {
	for _, pod := range observed.pods {
		server := pods.Container(&pod.Spec, "server")
		if o.bug == testkit.Mutations {
			// The bug: the operator assumes that the first container is its own.
			server = &pod.Spec.Containers[0]
		}

		if !strings.HasPrefix(server.Args[0], "--page=") {
			return outcome.Waiting("NoPage", "pod %s serves no page yet", pod.Name), nil
		}
	}

	return outcome.Done(), nil
}

func (o operator) list(ctx context.Context, pass *component.Pass, observed state) (outcome.Outcome, error) {
	replicas := int(observed.Spec.Replicas)
	if o.bug == testkit.Crashes {
		// The bug: the work is marked as done before it is, and the mark is trusted over the balancer.
		if observed.Annotations["listed"] == strconv.Itoa(replicas) {
			return outcome.Done(), nil
		}

		if err := pass.Record(ctx, map[string]string{"listed": strconv.Itoa(replicas)}); err != nil {
			return outcome.Outcome{}, err
		}
	}

	if err := o.listExactly(ctx, pass, replicas); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func (o operator) unlistAll(ctx context.Context, pass *component.Pass, _ state) (outcome.Outcome, error) {
	if err := o.listExactly(ctx, pass, 0); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func (o operator) listExactly(ctx context.Context, pass *component.Pass, replicas int) error {
	change := func(verb string, server int, write func(int)) error {
		if err := pass.Confirm(ctx); err != nil {
			return err
		}

		return o.outside(fmt.Sprint(verb, " ", server), func() error {
			write(server)
			return nil
		})
	}

	listed := o.balancer.servers()
	for server := range replicas {
		if slices.Contains(listed, server) {
			continue
		}

		err := change("list", server, o.balancer.add)
		if err != nil && o.bug == testkit.LostReplies {
			// The bug: a call that is not idempotent is repeated without checking whether it took effect.
			err = change("list", server, o.balancer.add)
		}

		if err != nil {
			return err
		}
	}

	for i, server := range listed {
		surplus := server >= replicas
		if o.bug == testkit.CoalescedEdits && replicas > 0 {
			// The bug: it expects to see every step of a scale-down.
			surplus = server == replicas
		}

		duplicate := slices.Contains(listed[:i], server)
		if surplus || duplicate {
			if err := change("unlist", server, o.balancer.remove); err != nil {
				return err
			}
		}
	}

	return nil
}

func (o operator) deleteSurplusVolumes(
	ctx context.Context, pass *component.Pass, observed state,
) (outcome.Outcome, error) {
	for _, claim := range observed.claims {
		inUse := slices.ContainsFunc(observed.pods, func(pod corev1.Pod) bool { return claim.Name == "data-"+pod.Name })
		wanted := claim.Name < fmt.Sprintf("data-%s-%d", observed.Name, observed.Spec.Replicas)
		terminating := claim.DeletionTimestamp != nil

		if inUse || wanted || terminating {
			continue
		}

		remove := pass.Delete
		if o.bug == testkit.StaleReads {
			// The bug: the resource is not read again from the API server, and the delete has no precondition.
			remove = func(ctx context.Context, object client.Object) error { return pass.Client.Delete(ctx, object) }
		}

		if err := remove(ctx, &claim); err != nil {
			return outcome.Outcome{}, err
		}
	}

	return outcome.Done(), nil
}

func (o operator) createNoticeOnce(ctx context.Context, pass *component.Pass, observed state) (outcome.Outcome, error) {
	if o.bug != testkit.Drift {
		return outcome.Done(), nil
	}

	// The bug: a child is made outside the registry's components, so nothing watches or compares it.
	notice := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: observed.Namespace, Name: "notice"},
		Data:       map[string]string{"text": "hello"},
	}
	if err := controllerutil.SetControllerReference(observed.Website, notice, pass.Client.Scheme()); err != nil {
		return outcome.Outcome{}, err
	}

	if err := client.IgnoreAlreadyExists(pass.Client.Create(ctx, notice)); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func (o operator) status(site *api.Website, _ state, report component.Report) []metav1.Condition {
	var conditions []metav1.Condition

	if site.Spec.PageFrom != "" {
		conditions = append(conditions,
			component.Condition("FieldsSupported", false, "Unsupported", "spec.pageFrom has no effect here"))
	}

	if o.bug == testkit.Stability {
		// The bug: a heartbeat in the status.
		conditions = append(conditions,
			component.Condition("Alive", true, "Checked", report.Now.Format(time.TimeOnly)))
	}

	return conditions
}

func renderServers(observed state) ([]runtime.ApplyConfiguration, error) {
	labels := map[string]string{"app.kubernetes.io/managed-by": operatorName}

	storage := corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	claimSpec := corev1ac.PersistentVolumeClaimSpec().
		WithAccessModes(corev1.ReadWriteOnce).
		WithResources(corev1ac.VolumeResourceRequirements().WithRequests(storage))

	claim := &corev1ac.PersistentVolumeClaimApplyConfiguration{}
	claim.WithName("data").WithSpec(claimSpec)

	size := corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("100m"),
		corev1.ResourceMemory: resource.MustParse("128Mi"),
	}

	server := corev1ac.Container().WithName("server").WithImage("server").WithArgs("--page=" + observed.Spec.Page).
		WithResources(corev1ac.ResourceRequirements().WithLimits(size))

	template := corev1ac.PodTemplateSpec().
		WithLabels(labels).
		WithSpec(corev1ac.PodSpec().WithContainers(server))

	spec := appsv1ac.StatefulSetSpec().
		WithReplicas(observed.Spec.Replicas).
		WithSelector(metav1ac.LabelSelector().WithMatchLabels(labels)).
		WithVolumeClaimTemplates(claim).
		WithTemplate(template)

	return []runtime.ApplyConfiguration{appsv1ac.StatefulSet(observed.Name, observed.Namespace).WithSpec(spec)}, nil
}

func (o operator) renderService(observed state) ([]runtime.ApplyConfiguration, error) {
	if o.bug == testkit.EveryField {
		// The bug: spec.expose is never read.
		return nil, nil
	}

	if !observed.Spec.Expose {
		return nil, nil
	}

	spec := corev1ac.ServiceSpec().WithPorts(corev1ac.ServicePort().WithPort(80))

	return []runtime.ApplyConfiguration{corev1ac.Service(observed.Name, observed.Namespace).WithSpec(spec)}, nil
}
