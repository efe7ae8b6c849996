package main

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/example/api"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	pageKey     = "index.html"
	serverImage = "nginxinc/nginx-unprivileged:1.27"
)

// state is all that the steps know.
type state struct {
	*api.Website
	page string
	// problem is why there is no page.
	problem error
}

func websites() component.Definition[*api.Website, state] {
	return component.Definition[*api.Website, state]{
		Operator:   name,
		Finalizer:  "example.quartet.dev/website",
		New:        func() *api.Website { return &api.Website{} },
		Observe:    observe,
		Review:     func(observed state) ([]string, error) { return nil, observed.problem },
		References: []client.Object{&corev1.ConfigMap{}},
		Registry: component.Registry[state]{
			component.Action[state]{Name: "source", Run: requirePage},
			component.Component[state]{
				Name:   "page",
				Needs:  []string{"source"},
				Owns:   []component.Kind{{Object: &corev1.ConfigMap{}}},
				Render: renderPage,
			},
			component.Component[state]{
				Name:   "servers",
				Needs:  []string{"page"},
				Owns:   []component.Kind{{Object: &appsv1.Deployment{}}},
				Render: renderServers,
				Ready:  serversReady,
			},
			component.Component[state]{
				Name:   "service",
				Owns:   []component.Kind{{Object: &corev1.Service{}}},
				Render: renderService,
			},
		},
	}
}

func observe(ctx context.Context, view *component.View, site *api.Website) (state, error) {
	if site.Spec.PageFrom == "" {
		return state{Website: site, page: site.Spec.Page}, nil
	}

	var source corev1.ConfigMap

	err := view.Reference(ctx, client.ObjectKey{Namespace: site.Namespace, Name: site.Spec.PageFrom}, &source)
	if client.IgnoreNotFound(err) != nil {
		return state{}, err
	}

	observed := state{Website: site, page: source.Data[pageKey]}

	// Bad input is not an error: it goes in the state, for a step to report.
	if observed.page == "" {
		observed.problem = fmt.Errorf(
			"spec.pageFrom: there is no ConfigMap %s with the key %s; create it", site.Spec.PageFrom, pageKey)
	}

	return observed, nil
}

// requirePage leaves the last page up while its source is missing.
func requirePage(_ context.Context, _ *component.Pass, observed state) (outcome.Outcome, error) {
	if observed.problem != nil {
		return outcome.Blocked("PageMissing", "%v", observed.problem), nil
	}

	return outcome.Done(), nil
}

func (observed state) labels() map[string]string {
	return map[string]string{"example.quartet.dev/website": observed.Name}
}

func renderPage(observed state) ([]runtime.ApplyConfiguration, error) {
	page := corev1ac.ConfigMap(observed.Name+"-page", observed.Namespace).WithData(map[string]string{pageKey: observed.page})

	return []runtime.ApplyConfiguration{page}, nil
}

func renderServers(observed state) ([]runtime.ApplyConfiguration, error) {
	volume := corev1ac.Volume().
		WithName("page").
		WithConfigMap(corev1ac.ConfigMapVolumeSource().WithName(observed.Name + "-page"))

	container := corev1ac.Container().
		WithName("server").
		WithImage(serverImage).
		WithVolumeMounts(corev1ac.VolumeMount().WithName("page").WithMountPath("/usr/share/nginx/html"))

	template := corev1ac.PodTemplateSpec().
		WithLabels(observed.labels()).
		WithSpec(corev1ac.PodSpec().WithVolumes(volume).WithContainers(container))

	spec := appsv1ac.DeploymentSpec().
		WithReplicas(observed.Spec.Replicas).
		WithSelector(metav1ac.LabelSelector().WithMatchLabels(observed.labels())).
		WithTemplate(template)

	return []runtime.ApplyConfiguration{appsv1ac.Deployment(observed.Name, observed.Namespace).WithSpec(spec)}, nil
}

func serversReady(observed state, live []client.Object) outcome.Outcome {
	servers := live[0].(*appsv1.Deployment)
	if servers.Status.ObservedGeneration < servers.Generation || servers.Status.ReadyReplicas < observed.Spec.Replicas {
		return outcome.Waiting("ServersStarting", "%d of %d servers are ready", servers.Status.ReadyReplicas,
			observed.Spec.Replicas)
	}

	return outcome.Done()
}

// renderService renders nothing unless spec.expose is set. The library then prunes a Service from before.
func renderService(observed state) ([]runtime.ApplyConfiguration, error) {
	if !observed.Spec.Expose {
		return nil, nil
	}

	port := corev1ac.ServicePort().WithName("http").WithPort(80).WithTargetPort(intstr.FromInt(8080))
	spec := corev1ac.ServiceSpec().WithSelector(observed.labels()).WithPorts(port)

	return []runtime.ApplyConfiguration{corev1ac.Service(observed.Name, observed.Namespace).WithSpec(spec)}, nil
}
