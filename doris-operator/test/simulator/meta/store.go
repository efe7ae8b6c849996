// Package meta simulates the HTTP API of Doris's meta service, for tests only.
package meta

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// DefaultToken is that of a conf with no http_token.
const DefaultToken = "greedisgood9999"

// Store is what the meta services on one FoundationDB know. Its user locks it.
type Store struct {
	Instances map[string]*Instance
	// MayDrop says whether an FE that was added at the given time has been there for the safe time.
	MayDrop func(added int64) bool
	Now     func() int64
}

// Request has every operation's fields. As in Doris, the others are ignored.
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

// Reply is an answer's body, with its HTTP status.
type Reply struct {
	Status  int    `json:"-"`
	Code    string `json:"code"`
	Message string `json:"msg"`
	Result  any    `json:"result,omitempty"`
}

// OK is also true of the answer to an operation that does not exist.
func (r Reply) OK() bool { return r.Status == http.StatusOK }

func succeed(result any) Reply { return Reply{Status: http.StatusOK, Code: "OK", Result: result} }

// fail follows meta_service_http.cpp.
func fail(status int, format string, args ...any) Reply {
	codes := map[int]string{
		http.StatusBadRequest:          "INVALID_ARGUMENT",
		http.StatusNotFound:            "NOT_FOUND",
		http.StatusConflict:            "ALREADY_EXISTED",
		http.StatusInternalServerError: "INTERNAL_ERROR",
	}

	return Reply{Status: status, Code: codes[status], Message: fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) Reply {
	return fail(http.StatusBadRequest, format, args...)
}

type operation func(*Store, *Instance, Request) Reply

// byInstanceID and byUniqueID are the operations on an instance that exists, by how they name it.
var (
	byInstanceID = map[string]operation{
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
	byUniqueID = map[string]operation{
		"get_cluster":        getCluster,
		"add_obj_info":       addObject,
		"get_obj_store_info": getStores,
		"alter_s3_vault":     alterVault,
	}
)

// Changes reports whether an operation writes.
func Changes(name string) bool {
	return name == "create_instance" || (byInstanceID[name] != nil || byUniqueID[name] != nil) && !strings.HasPrefix(name, "get_")
}

// Parse reads a call. A refusal, if any, is its whole answer.
// Source: meta_service_http.cpp.
func Parse(address *url.URL, body []byte) (name string, request Request, refusal *Reply) {
	name = strings.TrimPrefix(strings.TrimPrefix(address.Path, "/MetaService/http/"), "v1/")
	if name == "get_instance" {
		request.InstanceID = address.Query().Get("instance_id")
	} else if err := json.Unmarshal(body, &request); err != nil && (Changes(name) || byUniqueID[name] != nil) {
		return name, request, new(invalid("parse http request '%s': %v", name, err))
	}

	return name, request, nil
}

// Call performs an operation. One that fails changes nothing.
// Source: meta_service_http.cpp.
func (s *Store) Call(name string, request Request) Reply {
	perform := byInstanceID[name]
	id := request.InstanceID
	switch {
	case name == "create_instance":
		return s.createInstance(request)
	case byUniqueID[name] != nil:
		parts := strings.Split(request.CloudUniqueID, ":")
		if len(parts) != 3 || parts[0] != "1" || s.Instances[parts[1]] == nil {
			return invalid("empty instance_id")
		}

		perform = byUniqueID[name]
		id = parts[1]
	case perform == nil:
		return Reply{Status: http.StatusOK, Code: "OK", Message: "Unknown method"}
	}

	instance := s.Instances[id]
	switch {
	case id == "":
		return invalid("instance id not set")
	case instance == nil:
		return fail(http.StatusInternalServerError, "failed to get instance, instance_id=%s err=KeyNotFound", id)
	case instance.Status == Deleted && name != "get_instance":
		return fail(http.StatusNotFound, "instance status has been set delete, plz check it")
	default:
		return perform(s, instance, request)
	}
}
