package provider_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/keys"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/server"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

// serverFixture is a running gRPC server, and a client of it. The consumer "shop" is invited, with the ticket t1.
type serverFixture struct {
	*WithT
	pb.OCSProviderClient

	ctx       context.Context
	api       client.Client
	namespace string
	keys      keys.Keys
}

// startServer also marks the test as parallel.
func startServer(t *testing.T) serverFixture {
	t.Parallel()

	g := NewWithT(t)
	ctx := t.Context()
	api := newAdminClient(t, env)
	namespace := env.Namespace(t)

	providerKeys, err := keys.Ensure(ctx, api, api, namespace)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(api.Create(ctx, newConsumer(inNamespace(namespace), "{spec: {state: Invited}}"))).To(Succeed())

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	g.Expect(err).NotTo(HaveOccurred())

	grpcServer := &server.Server{
		Offer:     server.Offer{BlockPools: []string{"rbd", "ssd"}},
		Namespace: namespace,
		Keys:      providerKeys,
		Client:    api,
		Live:      api,
	}
	go func() { _ = grpcServer.Serve(ctx, listener) }()

	anyCertificate := credentials.NewTLS(&tls.Config{InsecureSkipVerify: true})

	conn, err := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(anyCertificate))
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = conn.Close() })

	return serverFixture{
		WithT:             g,
		OCSProviderClient: pb.NewOCSProviderClient(conn),
		ctx:               ctx,
		api:               api,
		namespace:         namespace,
		keys:              providerKeys,
	}
}

func (f serverFixture) signTicket(id string, validFor time.Duration) string {
	signed, err := ticket.Sign(ticket.Ticket{ID: id, Expiry: time.Now().Add(validFor).Unix()}, f.keys.Signer)
	f.Expect(err).NotTo(HaveOccurred())

	return signed.Text()
}

func (f serverFixture) redeem(ticketText, clusterName string) (*pb.Consumer, error) {
	return f.OnboardConsumer(f.ctx, &pb.Application{Ticket: ticketText, Name: clusterName, Version: "4.16.3"})
}

// onboard makes the consumer active, and returns its ID.
func (f serverFixture) onboard() string {
	onboarded, err := f.redeem(f.signTicket("t1", time.Hour)+"\n", "one")
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(f.AcknowledgeOnboarding(f.ctx, onboarded)).Error().NotTo(HaveOccurred())

	return onboarded.GetId()
}

func (f serverFixture) fulfillBlockClaim(consumerID, name, profile string) error {
	request := &pb.Claim{ConsumerId: consumerID, Type: pb.Claim_TYPE_BLOCK, Name: name, Profile: profile}
	_, err := f.FulfillStorageClaim(f.ctx, request)

	return err
}

// refusal matches a gRPC error with that code, whose message contains the text.
func refusal(code codes.Code, text string) OmegaMatcher {
	return MatchError(And(ContainSubstring("code = "+code.String()), ContainSubstring(text)))
}

func TestABadTicketIsRefusedWithItsCause(t *testing.T) {
	f := startServer(t)

	expired := f.signTicket("t1", -time.Minute)
	f.Expect(f.redeem(expired, "one")).Error().To(refusal(codes.InvalidArgument, "expired at"))

	ofAnotherProvider := odfprovider.Ticket(ticket.Ticket{ID: "t1"})
	f.Expect(f.redeem(ofAnotherProvider, "one")).Error().To(refusal(codes.InvalidArgument, "has not signed"))

	replaced := f.signTicket("t0", time.Hour)
	f.Expect(f.redeem(replaced, "one")).Error().To(refusal(codes.InvalidArgument, "withdrawn"))

	tooLong := strings.Repeat("a", 65<<10)
	f.Expect(f.redeem(tooLong, "one")).Error().To(refusal(codes.ResourceExhausted, "larger than max"))

	tooNew := &pb.Application{Version: "4.19.0"}
	f.Expect(f.OnboardConsumer(f.ctx, tooNew)).Error().To(refusal(codes.FailedPrecondition, "4.16 to 4.18"))

	f.Expect(f.onboard()).NotTo(BeEmpty(), "none of that has used up the ticket")
}

func TestATicketIsUsedOnceHoweverItIsWrapped(t *testing.T) {
	const clusters = 8

	f := startServer(t)
	text := f.signTicket("t1", time.Hour)

	var (
		attempts sync.WaitGroup
		mu       sync.Mutex
	)

	winners := map[string]*pb.Consumer{}

	for i := range clusters {
		name := fmt.Sprint("cluster-", i)
		wrapped := text[:i+1] + "\n" + text[i+1:]

		attempts.Go(func() {
			onboarded, err := f.redeem(wrapped, name)
			if err != nil {
				return
			}

			mu.Lock()
			defer mu.Unlock()

			winners[name] = onboarded
		})
	}

	attempts.Wait()
	f.Expect(winners).To(HaveLen(1))

	for name, onboarded := range winners {
		f.Expect(f.redeem(text, name)).
			To(HaveField("Id", onboarded.GetId()), "until it has acknowledged, the winner may ask again")

		f.Expect(f.AcknowledgeOnboarding(f.ctx, onboarded)).Error().NotTo(HaveOccurred())
		f.Expect(f.redeem(text, name)).Error().To(refusal(codes.AlreadyExists, "has been used"))
	}
}

func TestAFloodIsRefusedAndLocksNobodyOut(t *testing.T) {
	f := startServer(t)

	sendBadTicket := func() error {
		_, err := f.redeem("a.b", "one")

		return err
	}
	f.Eventually(sendBadTicket).WithTimeout(time.Minute).WithPolling(0).
		Should(refusal(codes.ResourceExhausted, "too many"))

	consumerID := f.onboard()
	f.Expect(f.ReportStatus(f.ctx, &pb.Heartbeat{ConsumerId: consumerID})).Error().NotTo(HaveOccurred())
}

func TestNoTextFromAClientBecomesANameInCeph(t *testing.T) {
	f := startServer(t)
	id := f.onboard()

	f.Expect(f.fulfillBlockClaim(id, "--yes-i-really-mean-it", "")).To(refusal(codes.InvalidArgument, "DNS name"))
	f.Expect(f.fulfillBlockClaim(id, "a", "--pool=other")).To(refusal(codes.InvalidArgument, "one of: rbd, ssd"))
	f.Expect(f.fulfillBlockClaim(id, "a", "ssd")).To(Succeed())
	f.Expect(f.fulfillBlockClaim(id, "a", "rbd")).To(refusal(codes.AlreadyExists, "another type, profile"))

	fileClaim := &pb.Claim{ConsumerId: id, Type: pb.Claim_TYPE_SHARED_FILE, Name: "b"}
	f.Expect(f.FulfillStorageClaim(f.ctx, fileClaim)).Error().
		To(refusal(codes.FailedPrecondition, "no storage of that type"))

	t.Log("the share's name is a hash")
	f.Expect(f.GetStorageClaimConfig(f.ctx, &pb.ClaimName{ConsumerId: id, Name: "a"})).Error().
		To(refusal(codes.Unavailable, share.Name(tenant, "a")))

	t.Log("package ceph checks names again, before it runs anything")
	f.Expect(ceph.Commands{}.Inspect(f.ctx, ceph.Location{Name: "a", Pool: "--help"})).Error().
		To(MatchError(ContainSubstring("not a plain name")))
}

func TestAConsumerOverItsQuotaGetsNoFurtherClaim(t *testing.T) {
	f := startServer(t)
	id := f.onboard()

	shop := &storage.StorageConsumer{}
	f.Expect(f.api.Get(f.ctx, client.ObjectKey{Namespace: f.namespace, Name: "shop"}, shop)).To(Succeed())

	shop.Spec.Quota = new(resource.MustParse("1Gi"))
	f.Expect(f.api.Update(f.ctx, shop)).To(Succeed())

	shop.Status.Used = new(resource.MustParse("2Gi"))
	f.Expect(f.api.Status().Update(f.ctx, shop)).To(Succeed())

	f.Expect(f.fulfillBlockClaim(id, "a", "")).
		To(refusal(codes.FailedPrecondition, "over its quota: it uses 2Gi of 1Gi"))
}

func TestLostKeysAreNotReplacedAutomatically(t *testing.T) {
	f := startServer(t)

	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: keys.SecretName}}
	f.Expect(f.api.Delete(f.ctx, secret)).To(Succeed())

	f.Expect(keys.Ensure(f.ctx, f.api, f.api, f.namespace)).Error().To(MatchError(ContainSubstring("Restore it")))
}
