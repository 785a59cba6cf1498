"""What `balanced` and `learned` both judge with."""
