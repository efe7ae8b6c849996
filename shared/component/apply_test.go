package component_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	storagev1ac "k8s.io/client-go/applyconfigurations/storage/v1"
)

func TestCreatingCostsOneWritePerChildAndRestingNone(t *testing.T) {
	h := newHarness(t, pageComponent("a"), pageComponent("b"))
	h.Expect(h.pass()).To(Equal([]string{
		"PATCH websites/site",
		"PATCH configmaps/a",
		"PATCH configmaps/b",
		"PUT websites/site/status",
	}))
	h.Expect(metav1.IsControlledBy(get[corev1.ConfigMap](h, "a"), h.site())).To(BeTrue())
	h.Expect(h.pass()).To(BeEmpty())

	version := get[corev1.ConfigMap](h, "a").ResourceVersion
	h.restart()
	h.pass()
	h.Expect(get[corev1.ConfigMap](h, "a").ResourceVersion).To(Equal(version))
	h.Expect(h.pass()).To(BeEmpty())
}

func TestAFieldThatIsNoLongerRenderedGoes(t *testing.T) {
	h := newHarness(t, siteComponent{
		Name: "a",
		Owns: kinds{{Object: &corev1.ConfigMap{}}},
		Render: func(s site) (rendered, error) {
			configMap := corev1ac.ConfigMap("a", s.Namespace).
				WithLabels(map[string]string{s.Spec.Page: "x"}).
				WithData(map[string]string{s.Spec.Page: "x"})

			return rendered{configMap}, nil
		},
	})

	h.pass()
	h.setPage("two")
	h.pass()

	child := get[corev1.ConfigMap](h, "a")
	h.Expect(child.Data).To(Equal(map[string]string{"two": "x"}))
	h.Expect(child.Labels).To(And(HaveKey("two"), Not(HaveKey("one"))))
}

func serviceComponent() siteComponent {
	return siteComponent{
		Name: "service",
		Owns: kinds{{Object: &corev1.Service{}}},
		Render: func(s site) (rendered, error) {
			spec := corev1ac.ServiceSpec().
				WithSelector(map[string]string{"app": "site"}).
				WithPorts(corev1ac.ServicePort().WithName("http").WithPort(80))
			if s.Spec.Page == "headless" {
				spec.WithClusterIP(corev1.ClusterIPNone)
			}

			return rendered{corev1ac.Service("web", s.Namespace).WithSpec(spec)}, nil
		},
	}
}

func TestDriftIsRepaired(t *testing.T) {
	drifts := map[string]func(*corev1.Service){
		"a changed value":    func(s *corev1.Service) { s.Spec.Selector = map[string]string{"app": "other"} },
		"a changed list key": func(s *corev1.Service) { s.Spec.Ports[0].Port = 81 },
		"an added list item": func(s *corev1.Service) {
			s.Spec.Ports = append(s.Spec.Ports, corev1.ServicePort{Name: "extra", Port: 82})
		},
		"an added field":       func(s *corev1.Service) { s.Spec.PublishNotReadyAddresses = true },
		"a changed default":    func(s *corev1.Service) { s.Spec.SessionAffinity = corev1.ServiceAffinityClientIP },
		"stripped labels":      func(s *corev1.Service) { s.Labels = nil },
		"stripped annotations": func(s *corev1.Service) { s.Annotations = nil },
		"a stripped owner":     func(s *corev1.Service) { s.OwnerReferences = nil },
		"both marks stripped": func(s *corev1.Service) {
			s.Labels = nil
			s.Annotations = nil
		},
	}

	for name, drift := range drifts {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, serviceComponent())
			h.pass()

			clean := get[corev1.Service](h, "web")
			edit(h, "web", drift)
			h.pass()

			repaired := get[corev1.Service](h, "web")
			h.Expect(repaired.Spec).To(Equal(clean.Spec))
			h.Expect(repaired.Labels).To(Equal(clean.Labels))
			h.Expect(repaired.Annotations).To(Equal(clean.Annotations))
			h.Expect(repaired.OwnerReferences).To(Equal(clean.OwnerReferences))
			h.Expect(h.pass()).To(BeEmpty())
		})
	}
}

func TestWhatOthersMayAddStays(t *testing.T) {
	shared := pageComponent("shared")
	shared.Owns[0].KeepForeignFields = true
	h := newHarness(t, pageComponent("a"), shared)
	h.pass()

	edit(h, "a", func(c *corev1.ConfigMap) {
		c.Annotations["team"] = "blue"
		c.Data["extra"] = "x"
	})
	edit(h, "shared", func(c *corev1.ConfigMap) { c.Data["injected"] = "x" })
	h.pass()
	h.Expect(get[corev1.ConfigMap](h, "a").Annotations).To(HaveKeyWithValue("team", "blue"))
	h.Expect(get[corev1.ConfigMap](h, "a").Data).NotTo(HaveKey("extra"))
	h.Expect(get[corev1.ConfigMap](h, "shared").Data).To(HaveKey("injected"))
}

func TestSomebodyElsesObjectIsLeftAloneUntilHandedOver(t *testing.T) {
	h := newHarness(t, whileExposed(pageComponent("a")), pageComponent("b"))
	h.create(&corev1.ConfigMap{ObjectMeta: h.meta("a"), Data: map[string]string{"page": "theirs"}})

	theirs := get[corev1.ConfigMap](h, "a")
	for _, expose := range []bool{true, false, true} {
		h.setExpose(expose)
		h.pass()
		h.Expect(get[corev1.ConfigMap](h, "a")).To(Equal(theirs))
	}

	h.Expect(h.condition("Stalled")).
		To(And(HavePrefix("True ForeignObject: ConfigMap a"), ContainSubstring("quartet.dev/adopt=site")))
	h.Expect(get[corev1.ConfigMap](h, "b")).NotTo(BeNil())

	edit(h, "a", func(c *corev1.ConfigMap) { c.Annotations = map[string]string{"quartet.dev/adopt": "site"} })
	h.pass()
	h.Expect(get[corev1.ConfigMap](h, "a").Data).To(HaveKeyWithValue("page", "one"))
	h.Expect(h.condition("Ready")).To(HavePrefix("True"))
}

func TestAnObjectWithAnotherControllerCannotBeHandedOver(t *testing.T) {
	h := newHarness(t, pageComponent("a"))
	theirs := &corev1.ConfigMap{ObjectMeta: h.meta("a")}
	theirs.Annotations = map[string]string{"quartet.dev/adopt": "site"}
	theirs.OwnerReferences = []metav1.OwnerReference{{
		APIVersion: "apps/v1",
		Kind:       "Deployment",
		Name:       "other",
		UID:        "1",
		Controller: new(true),
	}}

	h.create(theirs)
	h.pass()
	h.Expect(h.condition("Stalled")).To(ContainSubstring("belongs to Deployment other"))

	h.delete(h.site())
	h.pass()
	h.Expect(get[corev1.ConfigMap](h, "a").ResourceVersion).To(Equal(theirs.ResourceVersion))
}

func TestAnImmutableFieldBlocksByDefault(t *testing.T) {
	h := newHarness(t, serviceComponent())
	h.pass()

	uid := get[corev1.Service](h, "web").UID
	h.setPage("headless")
	h.pass()
	h.Expect(h.condition("Stalled")).To(And(HavePrefix("True ChildRefused"), ContainSubstring("spec.clusterIPs")))
	h.Expect(get[corev1.Service](h, "web").UID).To(Equal(uid))

	h.setPage("one")
	h.pass()
	h.Expect(h.condition("Stalled")).To(HavePrefix("False"))
}

// classComponent returns a component with a cluster-scoped child, a StorageClass. The site's page is the name of its
// one parameter. The pages "invalid" and "provisioner" make changes that the API server refuses.
func classComponent(replaceOn ...string) siteComponent {
	return siteComponent{
		Name: "class",
		Owns: kinds{{Object: &storagev1.StorageClass{}, Elsewhere: true, ReplaceOn: replaceOn}},
		Render: func(s site) (rendered, error) {
			class := storagev1ac.StorageClass(s.Namespace).
				WithProvisioner("example.quartet.dev/a").
				WithParameters(map[string]string{s.Spec.Page: "x"})

			switch s.Spec.Page {
			case "invalid":
				class.WithParameters(map[string]string{"": "x"})
			case "provisioner":
				class.WithProvisioner("example.quartet.dev/b")
			}

			return rendered{class}, nil
		},
	}
}

func TestADeclaredImmutableFieldReplaces(t *testing.T) {
	h := newHarness(t, classComponent("parameters"))
	h.pass()
	first := get[storagev1.StorageClass](h, h.key.Namespace)

	for _, refused := range []string{"invalid", "provisioner"} {
		h.setPage(refused)
		h.pass()
		h.Expect(h.condition("Stalled")).To(HavePrefix("True ChildRefused"), refused)
		h.Expect(get[storagev1.StorageClass](h, h.key.Namespace)).To(Equal(first), refused)
	}

	h.setPage("two")
	h.pass()

	second := get[storagev1.StorageClass](h, h.key.Namespace)
	h.Expect(second.Parameters).To(Equal(map[string]string{"two": "x"}))
	h.Expect(second.UID).NotTo(Equal(first.UID))
}

func TestAReplacementKeepsOtherPeoplesLabelsAndAnnotations(t *testing.T) {
	const defaultMark = "storageclass.kubernetes.io/is-default-class"
	h := newHarness(t, classComponent("parameters"))
	h.pass()

	first := get[storagev1.StorageClass](h, h.key.Namespace)
	first.Annotations[defaultMark] = "false"
	first.Labels["tier"] = "gold"
	h.Expect(h.admin.Update(h.ctx, first)).To(Succeed())

	for _, page := range []string{"two", "three"} {
		h.setPage(page)
		h.pass()
		h.pass()

		replaced := get[storagev1.StorageClass](h, h.key.Namespace)
		h.Expect(replaced.UID).NotTo(Equal(first.UID))
		h.Expect(replaced.Annotations).To(HaveKeyWithValue(defaultMark, "false"))
		h.Expect(replaced.Labels).To(HaveKeyWithValue("tier", "gold"))
	}
}

func TestRenderingWhatWasNotDeclaredFails(t *testing.T) {
	undeclared := pageComponent("a")
	undeclared.Owns = kinds{{Object: &corev1.Secret{}}}

	misplaced := classComponent()
	misplaced.Owns[0].Elsewhere = false

	h := newHarness(t, undeclared, misplaced)
	_, err := h.tryPass()
	h.Expect(err).To(MatchError(And(ContainSubstring("does not declare in Owns"),
		ContainSubstring("without declaring Elsewhere"))))
}

func TestARetainedChildMayGetAnotherOwnerOnlyIfItKeepsForeignFields(t *testing.T) {
	for keepsForeignFields, wantedPage := range map[bool]string{true: "two", false: "one"} {
		retained := pageComponent("a")
		retained.Owns[0].Retain = true
		retained.Owns[0].KeepForeignFields = keepsForeignFields
		h := newHarness(t, retained)
		h.pass()

		other := metav1.OwnerReference{
			APIVersion: "v1",
			Kind:       "Pod",
			Name:       "other",
			UID:        "other",
			Controller: new(true),
		}

		edit(h, "a", func(child *corev1.ConfigMap) { child.OwnerReferences = []metav1.OwnerReference{other} })
		h.setPage("two")
		h.pass()

		child := get[corev1.ConfigMap](h, "a")
		h.Expect(child.Data).To(HaveKeyWithValue("page", wantedPage))
		h.Expect(child.OwnerReferences).To(ConsistOf(other))
	}
}
