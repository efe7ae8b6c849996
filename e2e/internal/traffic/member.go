package traffic

import (
	"context"
	"crypto/tls"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
)

// Member is a connection to one etcd member. It uses bare gRPC, because etcd's own client retries and balances
// requests. That would hide which member answered, and how often a write was sent.
type Member struct {
	pb.KVClient
	pb.ClusterClient
	pb.MaintenanceClient
	pb.WatchClient
	pb.LeaseClient

	conn *grpc.ClientConn
}

// Dial prepares a connection, with TLS unless config is nil. The first call opens it.
func Dial(address string, config *tls.Config) (*Member, error) {
	transport := insecure.NewCredentials()
	if config != nil {
		transport = credentials.NewTLS(config)
	}

	conn, err := grpc.NewClient("passthrough:///"+address,
		grpc.WithTransportCredentials(transport), grpc.WithNoProxy())
	if err != nil {
		return nil, err
	}

	return &Member{
		KVClient:          pb.NewKVClient(conn),
		ClusterClient:     pb.NewClusterClient(conn),
		MaintenanceClient: pb.NewMaintenanceClient(conn),
		WatchClient:       pb.NewWatchClient(conn),
		LeaseClient:       pb.NewLeaseClient(conn),
		conn:              conn,
	}, nil
}

// Close ends the connection.
func (m *Member) Close() { _ = m.conn.Close() }

// LedgerKeys returns the keys of the ledger that this member holds, by a linearizable read.
func (m *Member) LedgerKeys(ctx context.Context) ([]string, error) {
	response, err := m.Range(ctx, &pb.RangeRequest{
		Key:      []byte(ledgerPrefix),
		RangeEnd: []byte(ledgerEnd),
		KeysOnly: true,
	})
	if err != nil {
		return nil, err
	}

	keys := make([]string, len(response.Kvs))
	for i, kv := range response.Kvs {
		keys[i] = string(kv.Key)
	}

	return keys, nil
}

// do sends the request once. It returns the value that the key had just before, and the response's header.
func (m *Member) do(ctx context.Context, req request) (string, *pb.ResponseHeader, error) {
	response, err := m.Txn(ctx, req.transaction())
	if err != nil {
		return "", nil, err
	}

	found := response.Responses[0].GetResponseRange().GetKvs()
	if len(found) == 0 {
		return "", response.Header, nil
	}

	return string(found[0].Value), response.Header, nil
}

// transaction returns the request in etcd's terms. Both branches begin by reading the key.
func (r request) transaction() *pb.TxnRequest {
	key := []byte(r.key)
	get := &pb.RequestOp{Request: &pb.RequestOp_RequestRange{RequestRange: &pb.RangeRequest{Key: key}}}

	txn := &pb.TxnRequest{
		Success: []*pb.RequestOp{get},
		Failure: []*pb.RequestOp{get},
	}

	if r.write != "" {
		put := &pb.PutRequest{Key: key, Value: []byte(r.write)}
		txn.Success = append(txn.Success, &pb.RequestOp{Request: &pb.RequestOp_RequestPut{RequestPut: put}})
	}

	if r.expect != "" {
		txn.Compare = []*pb.Compare{{
			Key:         key,
			Target:      pb.Compare_VALUE,
			TargetUnion: &pb.Compare_Value{Value: []byte(r.expect)},
		}}
	}

	return txn
}
