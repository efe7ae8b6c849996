version: v2
inputs:
  - directory: internal/protocol/pb
plugins:
  - {local: protoc-gen-go, out: internal/protocol/pb, opt: paths=source_relative}
  - {local: protoc-gen-go-grpc, out: internal/protocol/pb, opt: paths=source_relative}
