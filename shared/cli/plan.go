package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"github.com/pmezard/go-difflib/difflib"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/internal/manifest"
)

const requestDeadline = 30 * time.Second

func (a *app) planCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "plan -f FILE",
		Short: "Show what applying a file would change, restart or delete, without applying it",
		Args:  cobra.NoArgs,
	}

	files := addFileFlag(command)
	command.RunE = a.loaded(func(ctx context.Context, command *cobra.Command, _ []string) error {
		cluster, namespace, err := a.connect()
		if err != nil {
			return err
		}

		inputs, objects, err := a.read(command, *files, namespace)
		if err != nil {
			return err
		}

		objects.Cluster = cluster
		for _, given := range inputs {
			resource, err := admitDryRun(ctx, cluster, given)
			if err != nil {
				return fmt.Errorf("%s: %w", given, err)
			}

			preview, err := given.kind.Plan(ctx, overlaidClient{Client: cluster, objects: objects}, resource)
			if err != nil {
				return fmt.Errorf("%s: %w", given, err)
			}

			warn(command, given, preview.Warnings)

			text, err := describePlan(given, preview)
			if err != nil {
				return err
			}

			if _, err := fmt.Fprint(command.OutOrStdout(), text); err != nil {
				return err
			}
		}

		return nil
	})

	return command
}

func (a *app) connect() (client.Client, string, error) {
	config, namespace, err := a.connection()
	if err != nil {
		return nil, "", err
	}

	log.SetLogger(logr.Discard())
	config.Timeout = requestDeadline
	cluster, err := client.New(config, client.Options{Scheme: a.scheme})

	return cluster, namespace, err
}

// overlaidClient sees the objects in the user's files, such as a new Secret, as already applied.
type overlaidClient struct {
	client.Client
	objects manifest.Overlay
}

func (c overlaidClient) Get(
	ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption,
) error {
	return c.objects.Get(ctx, key, into, options...)
}

// admitDryRun returns the resource as the API server would store it, with the live one's records and status.
func admitDryRun(ctx context.Context, cluster client.Client, given input) (component.Resource, error) {
	admitted, err := createOrUpdateDryRun(ctx, cluster, given)
	if err != nil {
		return nil, err
	}

	resource := given.kind.NewResource()
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(admitted.Object, resource); err != nil {
		return nil, err
	}

	return resource, nil
}

func createOrUpdateDryRun(ctx context.Context, cluster client.Client, given input) (*unstructured.Unstructured, error) {
	strict := client.FieldValidation(metav1.FieldValidationStrict)
	object := given.DeepCopy()
	live := given.DeepCopy()

	err := cluster.Get(ctx, client.ObjectKeyFromObject(given), live)
	if apierrors.IsNotFound(err) {
		object.SetResourceVersion("")
		if err := cluster.Create(ctx, object, client.DryRunAll, strict); err != nil {
			return nil, err
		}

		// Children of a resource that does not exist cannot refer to it.
		object.SetUID("")

		return object, nil
	}
	if err != nil {
		return nil, err
	}

	object.Object["metadata"] = live.Object["metadata"]
	object.SetLabels(labels.Merge(live.GetLabels(), given.GetLabels()))
	object.SetAnnotations(labels.Merge(live.GetAnnotations(), given.GetAnnotations()))

	if err := cluster.Update(ctx, object, client.DryRunAll, strict); err != nil {
		return nil, err
	}

	return object, nil
}

func describePlan(given input, preview component.Preview) (string, error) {
	var text strings.Builder
	var summary []string
	for _, change := range preview.Changes {
		before := change.Before.DeepCopy()
		after := change.After.DeepCopy()
		redactSecret(after, before)
		redactSecret(before, nil)

		diff, err := diffOf(before, after)
		if err != nil {
			return "", err
		}

		text.WriteString(diff)

		if before == nil {
			summary = append(summary, "creates "+nameOf(after))
		} else if after != nil && diff != "" {
			summary = append(summary, "changes "+nameOf(after))
		}
	}

	summary = append(summary, preview.Effects...)
	if len(summary) == 0 {
		return fmt.Sprintf("%s: no changes.\n", given), nil
	}

	fmt.Fprintf(&text, "\nApplying %s:\n  - %s\n", given, strings.Join(summary, "\n  - "))

	return text.String(), nil
}

func diffOf(before, after *unstructured.Unstructured) (string, error) {
	linesBefore, err := comparableLines(before)
	if err != nil {
		return "", err
	}

	linesAfter, err := comparableLines(after)
	if err != nil {
		return "", err
	}

	return difflib.GetUnifiedDiffString(difflib.UnifiedDiff{
		A:        linesBefore,
		FromFile: nameOf(before),
		B:        linesAfter,
		ToFile:   nameOf(after),
		Context:  3,
	})
}

// comparableLines returns an object's YAML. It first removes from the object what the API server keeps for itself.
func comparableLines(object *unstructured.Unstructured) ([]string, error) {
	if object == nil {
		return nil, nil
	}

	delete(object.Object, "status")
	unstructured.RemoveNestedField(object.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)

	for _, field := range []string{"managedFields", "resourceVersion", "generation", "uid", "creationTimestamp"} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}

	document, err := yaml.Marshal(object.Object)
	if err != nil {
		return nil, err
	}

	return difflib.SplitLines(strings.TrimSuffix(string(document), "\n")), nil
}

func nameOf(object *unstructured.Unstructured) string {
	if object == nil {
		return "(none)"
	}

	return object.GetKind() + " " + object.GetName()
}
