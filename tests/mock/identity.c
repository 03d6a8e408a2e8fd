#include "tests/mock/mock.h"

const struct identity identity = {MOCK_NAME, MOCK_VERSION(0, 9, MOCK_PATCH), MOCK_REPORTS_VERSIONS};
