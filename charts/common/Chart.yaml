apiVersion: v2
name: common
description: What the charts of Quartet's operators have in common.
type: library
version: 0.1.0
