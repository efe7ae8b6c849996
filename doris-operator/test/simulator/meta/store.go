package meta

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

const (
	// DefaultToken is the token of a meta service whose conf sets no http_token.
	DefaultToken = "greedisgood9999"
	// PathPrefix comes before the name of the operation in the path of a call.
	PathPrefix = "/MetaService/http/"
)

// Store holds what the meta services on one FoundationDB know. It has no lock, so its user must provide one.
type Store struct {
	// Instances are indexed by their IDs.
	Instances map[string]*Instance

	// Now returns the Unix time.
	Now func() int64
	// MayDrop reports whether an FE that was added at a Unix time is old enough to be dropped.
	MayDrop func(added int64) bool
}

// Request has the fields of all operations. As in Doris, an operation ignores the fields that it does not need.
type Request struct {
	InstanceID    string   `json:"instance_id,omitempty"`
	Name          string   `json:"name,omitempty"`
	UserID        string   `json:"user_id,omitempty"`
	CloudUniqueID string   `json:"cloud_unique_id,omitempty"`
	ClusterID     string   `json:"cluster_id,omitempty"`
	ClusterName   string   `json:"cluster_name,omitempty"`
	Vault         *Vault   `json:"vault,omitempty"`
	ObjInfo       *Object  `json:"obj_info,omitempty"`
	Obj           *Object  `json:"obj,omitempty"`
	BucketUsers   []Object `json:"internal_bucket_user,omitempty"`
	Cluster       Cluster  `json:"cluster"`
}

// Reply is the body of an answer, and its HTTP status.
type Reply struct {
	Status  int    `json:"-"`
	Code    string `json:"code"`
	Message string `json:"msg"`
	Result  any    `json:"result,omitempty"`
}

// OK reports whether the call has succeeded. As in Doris, it is also true for an operation that does not exist.
func (r Reply) OK() bool {
	return r.Status == http.StatusOK
}

// errorCodes holds the Reply.Code that goes with each HTTP status.
// Source: meta_service_http.cpp.
var errorCodes = map[int]string{
	http.StatusBadRequest:          "INVALID_ARGUMENT",
	http.StatusNotFound:            "NOT_FOUND",
	http.StatusConflict:            "ALREADY_EXISTED",
	http.StatusInternalServerError: "INTERNAL_ERROR",
}

func succeed(result any) Reply {
	return Reply{Status: http.StatusOK, Code: "OK", Result: result}
}

func fail(status int, format string, args ...any) Reply {
	return Reply{Status: status, Code: errorCodes[status], Message: fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) Reply {
	return fail(http.StatusBadRequest, format, args...)
}

// handler performs an operation on an instance that exists.
type handler func(store *Store, instance *Instance, request Request) Reply

// byInstanceID holds the operations whose request names the instance in instance_id.
var byInstanceID = map[string]handler{
	"get_instance":       getInstance,
	"drop_instance":      dropInstance,
	"update_ak_sk":       updateKeys,
	"add_cluster":        addCluster,
	"drop_cluster":       dropCluster,
	"set_cluster_status": setClusterStatus,
	"add_node":           addNode,
	"drop_node":          dropNode,
	"decommission_node":  decommissionNode,
}

// byUniqueID holds the operations whose request names the instance in cloud_unique_id.
var byUniqueID = map[string]handler{
	"get_cluster":        getCluster,
	"add_obj_info":       addObject,
	"get_obj_store_info": getStores,
	"alter_s3_vault":     alterVault,
}

func exists(operation string) bool {
	return operation == "create_instance" || byInstanceID[operation] != nil || byUniqueID[operation] != nil
}

// IsChange reports whether an operation writes to the store.
func IsChange(operation string) bool {
	return exists(operation) && !strings.HasPrefix(operation, "get_")
}

// Parse reads a call. If it returns a refusal, that is the whole answer, and the call must not be performed.
// Source: meta_service_http.cpp.
func Parse(address *url.URL, body []byte) (operation string, request Request, refusal *Reply) {
	operation = strings.TrimPrefix(address.Path, PathPrefix)
	operation = strings.TrimPrefix(operation, "v1/")

	// This is the only operation whose argument is in the URL.
	if operation == "get_instance" {
		return operation, Request{InstanceID: address.Query().Get("instance_id")}, nil
	}

	err := json.Unmarshal(body, &request)
	if err != nil && exists(operation) {
		reply := invalid("parse http request '%s': %v", operation, err)
		return operation, request, &reply
	}

	return operation, request, nil
}

// Call performs an operation. An operation that fails changes nothing.
// Source: meta_service_http.cpp.
func (s *Store) Call(operation string, request Request) Reply {
	switch {
	case operation == "create_instance":
		return s.createInstance(request)
	case byInstanceID[operation] != nil:
		return s.callByInstanceID(operation, request)
	case byUniqueID[operation] != nil:
		return s.callByUniqueID(operation, request)
	default:
		return Reply{Status: http.StatusOK, Code: "OK", Message: "Unknown method"}
	}
}

func (s *Store) callByInstanceID(operation string, request Request) Reply {
	id := request.InstanceID
	instance := s.Instances[id]

	switch {
	case id == "":
		return invalid("instance id not set")
	case instance == nil:
		return fail(http.StatusInternalServerError, "failed to get instance, instance_id=%s err=KeyNotFound", id)
	case instance.Status == Deleted && operation != "get_instance":
		return instanceDeleted()
	}

	perform := byInstanceID[operation]

	return perform(s, instance, request)
}

func (s *Store) callByUniqueID(operation string, request Request) Reply {
	instance := s.Instances[instanceIDIn(request.CloudUniqueID)]

	switch {
	case instance == nil:
		return invalid("empty instance_id")
	case instance.Status == Deleted:
		return instanceDeleted()
	}

	perform := byUniqueID[operation]

	return perform(s, instance, request)
}

// instanceIDIn returns the INSTANCE in a cloud_unique_id of the form 1:INSTANCE:NODE, or "" for any other form.
func instanceIDIn(cloudUniqueID string) string {
	parts := strings.Split(cloudUniqueID, ":")
	if len(parts) != 3 || parts[0] != "1" {
		return ""
	}

	return parts[1]
}

func instanceDeleted() Reply {
	return fail(http.StatusNotFound, "instance status has been set delete, plz check it")
}
